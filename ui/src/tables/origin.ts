// What a new table is made from.

import type { DocumentRef } from '../api/types/DocumentRef';
import type { SearchRequest } from '../api/types/SearchRequest';
import type { TableScope } from '../api/types/TableScope';
import type { TableSearch } from '../api/types/TableSearch';
import { chips, inWords, NO_FILTERS } from '../search/filters';
import { count } from '../text/format';
import { fileName } from '../text/paths';

export type TableOrigin =
  { search: Pick<SearchRequest, 'query' | 'filters'> } | { folder: string } | { documents: DocumentRef[] };

export function scopeOf(origin: TableOrigin): TableScope {
  if ('documents' in origin) return { kind: 'documents', documents: origin.documents };
  if ('folder' in origin) return { kind: 'search', query: '', filters: { ...NO_FILTERS, within: [origin.folder] } };
  return { kind: 'search', query: origin.search.query.trim(), filters: origin.search.filters };
}

export function nameFor(origin: TableOrigin): string {
  if ('documents' in origin) return count(origin.documents.length, 'chosen document');
  if ('folder' in origin) return fileName(origin.folder);
  const { query, filters } = origin.search;
  const values = chips(filters).map(({ value }) => value);
  return query.trim() || values.join(', ') || 'All documents';
}

/** Which documents are a table's rows, in words. */
export function describeScope(search: TableSearch | null): string {
  if (!search) return 'Chosen documents';
  const parts = [search.query && `Hits for “${search.query}”`, inWords(search.filters)];
  return parts.filter(Boolean).join(' · ') || 'All documents';
}
