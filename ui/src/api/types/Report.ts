
export type Report = { indexed: number, unchanged: number, removed: number, problems: number, passages_embedded: number, };
