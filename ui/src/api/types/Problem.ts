
export type Problem = { file: number | null, path: string, member: string | null, code: string, message: string, };
