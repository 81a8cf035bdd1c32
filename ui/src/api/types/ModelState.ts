
export type ModelState = { name: string, ready: boolean, download_bytes: number | null, device: string, fallback: string | null, switching_to: string | null, };
