
export type TypeCount = { file_type: string, count: number, };
