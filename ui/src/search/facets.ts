// The counts of a search, as the lines of Filters' lists.

import type { FacetCount } from '../api/types/FacetCount';
import type { Facets } from '../api/types/Facets';
import { distinctName, fileName, folderOf } from '../text/paths';

export interface FacetLine extends FacetCount {
  text: string;
  depth: number;
}

export function toLines(counts: FacetCount[], text: (value: string) => string = String): FacetLine[] {
  return counts.map((count) => ({ ...count, text: text(count.value), depth: 0 }));
}

/** Each source, with its folders below it. */
export function folderLines({ sources, folders }: Facets, allSources: string[]): FacetLine[] {
  const nested = (counts: FacetCount[], depth: number): FacetLine[] =>
    counts.flatMap((count) => [
      { ...count, text: depth ? fileName(count.value) : distinctName(count.value, allSources), depth },
      ...nested(
        folders.filter(({ value }) => folderOf(value) === count.value),
        depth + 1,
      ),
    ]);
  return nested(sources, 0);
}
