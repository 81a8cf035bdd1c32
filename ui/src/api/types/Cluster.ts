
export type Cluster = { id: number, words: Array<string>, count: number, x: number, y: number, };
