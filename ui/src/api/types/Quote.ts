
export type Quote = { id: number, text: string, title: string, path: string, place: string | null, };
