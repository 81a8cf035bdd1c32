
export type Libraries = { current: string, recent: Array<string>, };
