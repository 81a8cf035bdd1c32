
export type PageWord = { text: string, left: number, top: number, width: number, height: number, passage: boolean, word: boolean, meaning: boolean, };
