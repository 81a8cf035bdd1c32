
export type ModelChoice = { name: string, summary: string, languages: string, licence: string, bytes: number, reranker: boolean, installed: boolean, in_use: boolean, estimated_seconds: number | null, suggestion: string | null, };
