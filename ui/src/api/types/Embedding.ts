
export type Embedding = { done: number, total: number, seconds_left: number | null, bytes_needed: number, };
