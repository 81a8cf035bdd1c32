
export type Focus = { query: string, passage: number | null, };
