// The filters on a document's details that Filters offers.

import type { Filters } from '../api/types/Filters';

export const DETAIL_KINDS = ['author', 'year', 'tag'] as const;
export type DetailKind = (typeof DETAIL_KINDS)[number];

export function detailsOf(filters: Filters): { kind: DetailKind; value: string }[] {
  return DETAIL_KINDS.flatMap((kind) => (filters[kind] ?? []).map((value) => ({ kind, value })));
}

/** All must hold, and a document has one year, so a year takes the place of another. */
export function toggledDetail(filters: Filters, kind: DetailKind, value: string): Filters {
  const chosen = filters[kind] ?? [];
  if (chosen.includes(value)) return { ...filters, [kind]: chosen.filter((other) => other !== value) };
  return { ...filters, [kind]: kind === 'year' ? [value] : [...chosen, value] };
}

/** A filter in the syntax of a query. */
export function written(kind: string, value: string): string {
  return `${kind}:"${value.replace(/["“”„«»]/g, ' ')}"`;
}

/** A kept search has these filters written into its query. */
export function withDetails(query: string, filters: Filters): string {
  return [query.trim(), ...detailsOf(filters).map(({ kind, value }) => written(kind, value))].join(' ').trim();
}

export function withoutDetails({ within, types, after, before, sender }: Filters): Filters {
  return { within, types, after, before, sender };
}
