// The passages that "next" and "previous" visit.

import type { Hit } from '../api/types/Hit';
import type { Match } from '../api/types/Match';
import type { Outline } from '../api/types/Outline';

/** Whether some passages stand out: for a query, or as like a subject's. */
export function hasMatches(hit: Pick<Hit, 'passages'>, query: string): boolean {
  return query.trim() !== '' || hit.passages.some(({ like }) => like);
}

/** In reading order: the matches by words and by meaning, or every passage where none stands out. */
export function stops(hit: Pick<Hit, 'passages'>, outline: Outline, query: string): Match[] {
  if (!hasMatches(hit, query))
    return Array.from({ length: outline.passage_count }, (_, index) => ({ index, page: null }));
  const pages = new Map([...outline.matches, ...hit.passages].map(({ index, page }) => [index, page]));
  return [...pages].map(([index, page]) => ({ index, page })).sort((a, b) => a.index - b.index);
}

/** Goes round at either end. `from` need not be a stop. */
export function nextStop(all: Match[], from: number | null, direction: 1 | -1): Match | undefined {
  const ordered = direction === 1 ? all : [...all].reverse();
  return ordered.find((stop) => from === null || (stop.index - from) * direction > 0) ?? ordered[0];
}
