import type { Filters } from "./Filters";
import type { Mode } from "./Mode";

export type SearchRequest = { query: string, limit: number | null, mode: Mode, filters: Filters, typing: boolean, rerank: boolean, explain: boolean, };
