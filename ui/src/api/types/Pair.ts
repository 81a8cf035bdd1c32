import type { Change } from "./Change";
import type { Span } from "./Span";

export type Pair = { a: string | null, b: string | null, change: Change, moved: boolean, a_spans: Array<Span>, b_spans: Array<Span>, a_page: number | null, b_page: number | null, };
