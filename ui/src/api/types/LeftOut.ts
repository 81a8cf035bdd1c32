
export type LeftOut = { rule: string, count: number, paths: Array<string>, };
