
export type Span = { text: string, word: boolean, meaning: boolean, };
