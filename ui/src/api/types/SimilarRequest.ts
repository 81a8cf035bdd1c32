import type { Filters } from "./Filters";
import type { Subject } from "./Subject";

export type SimilarRequest = { to: Subject, limit: number | null, filters: Filters, };
