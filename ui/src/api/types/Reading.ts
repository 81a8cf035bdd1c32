
export type Reading = { done: number, total: number, file: string, };
