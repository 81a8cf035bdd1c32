import type { Pair } from "./Pair";

export type Comparison = { a_title: string, b_title: string, pairs: Array<Pair>, notice: string | null, };
