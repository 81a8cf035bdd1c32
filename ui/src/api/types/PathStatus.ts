import type { Problem } from "./Problem";

export type PathStatus = { path: string, searchable: boolean, rule: string | null, problems: Array<Problem>, message: string, };
