
export type TextPart = { text: string, member: string | null, page: number | null, page_label: string | null, section: string | null, heading: string | null, line: number | null, };
