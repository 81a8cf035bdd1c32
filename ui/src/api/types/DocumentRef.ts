
export type DocumentRef = { file: number, document: number, };
