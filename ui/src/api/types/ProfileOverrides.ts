import type { Pooling } from "./Pooling";

export type ProfileOverrides = { pooling: Pooling | null, query_prefix: string | null, document_prefix: string | null, token_limit: number | null, };
