import type { Span } from "./Span";

export type TextPassage = { index: number, page: number | null, page_label: string | null, section: string | null, heading: string | null, line: number | null, headings: Array<Span>, body: Array<Span>, preformatted: boolean, continues: boolean, };
