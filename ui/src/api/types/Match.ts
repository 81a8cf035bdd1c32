
export type Match = { index: number, page: number | null, };
