// Filters on a document's details, as values and as a query writes them.

import type { DetailFilter } from '../api/types/DetailFilter';

/** Those that Filters offers. */
export type DetailKind = 'author' | 'year' | 'tag';

export function partsOf(detail: DetailFilter): { kind: string; value: string } {
  const [kind = '', value = ''] = Object.entries<string>(detail)[0] ?? [];
  return { kind, value };
}

export function chosen(details: DetailFilter[], wanted: DetailKind): string[] {
  return details.map(partsOf).flatMap(({ kind, value }) => (kind === wanted ? [value] : []));
}

/** All must hold, and a document has one year, so a year takes the place of another. */
export function toggledDetail(details: DetailFilter[], kind: DetailKind, value: string): DetailFilter[] {
  const others = details.filter((detail) => {
    const own = partsOf(detail);
    return own.kind !== kind || (own.value !== value && kind !== 'year');
  });
  return chosen(details, kind).includes(value) ? others : [...others, { [kind]: value } as DetailFilter];
}

/** A query that asks the same without them. */
export function withDetails(query: string, details: DetailFilter[]): string {
  const written = details.map(partsOf).map(({ kind, value }) => `${kind}:"${value.replace(/["“”„«»]/g, ' ')}"`);
  return [query.trim(), ...written].join(' ').trim();
}
