import type { Match } from "./Match";
import type { PageSize } from "./PageSize";
import type { Stale } from "./Stale";
import type { View } from "./View";

export type Outline = { title: string, path: string, member: string | null, file_type: string, date: number, sender: string | null, view: View, stale: Stale | null, pages: Array<PageSize>, passage_count: number, matches: Array<Match>, };
