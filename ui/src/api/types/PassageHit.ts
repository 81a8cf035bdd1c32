import type { Span } from "./Span";

export type PassageHit = { index: number, text: string, page: number | null, page_label: string | null, section: string | null, heading: string | null, line: number | null, snippet: Array<Span>, like: string | null, };
