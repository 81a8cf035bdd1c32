
export type Place = { page: number | null, page_label: string | null, section: string | null, heading: string | null, line: number | null, };
