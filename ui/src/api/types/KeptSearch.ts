import type { Filters } from "./Filters";

export type KeptSearch = { id: number, query: string, filters: Filters, saved: boolean, };
