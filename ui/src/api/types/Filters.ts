
export type Filters = { within: Array<string>, types: Array<string>, after: string | null, before: string | null, sender: string | null, };
