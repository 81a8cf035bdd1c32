
export type PageSize = { width: number, height: number, };
