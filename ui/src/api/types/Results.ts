import type { Hit } from "./Hit";

export type Results = { results: Array<Hit>, more: boolean, word_matches: number | null, unsearched: number, suggestion: string | null, notice: string | null, };
