// The library's newest documents, for the page before there is a query.

import { api } from '../api/commands';
import type { Results } from '../api/types/Results';
import { NO_FILTERS } from '../search/filters';
import { Remote } from './remote.svelte';

export const NEWEST_SHOWN = 8;

export function newestDocuments(): Remote<Results> {
  const listing = { query: '', filters: NO_FILTERS, limit: NEWEST_SHOWN, passages: 1, typing: false, explain: false };
  return new Remote(() => api.search({ ...listing, mode: 'words', rerank: 'off' }));
}
