
export type Download = { name: string, done_bytes: number, total_bytes: number | null, };
