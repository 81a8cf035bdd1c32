// The counts that Filters shows.

import { api } from '../api/commands';
import type { Facets } from '../api/types/Facets';
import { library } from './library.svelte';
import { Remote } from './remote.svelte';
import { search } from './search.svelte';
import { watch, watchCalmly } from './watch.svelte';

/** After a change the values of the whole library are read again, which indexing should not have to wait for. */
const RECOUNT_MS = 4000;

/** They follow the search and the library for as long as the component that calls this lives. */
export function followFacets(): Remote<Facets> {
  const facets = new Remote(() => api.facets(search.request));
  watch(
    () => JSON.stringify([search.request, library.path]),
    () => facets.load(),
  );
  watchCalmly(
    () => library.revision,
    RECOUNT_MS,
    () => facets.load(),
  );
  return facets;
}
