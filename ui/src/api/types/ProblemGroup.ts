import type { Problem } from "./Problem";

export type ProblemGroup = { code: string, file_type: string | null, count: number, problems: Array<Problem>, };
