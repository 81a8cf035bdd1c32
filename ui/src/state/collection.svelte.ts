// The searches that the user keeps.

import { api } from '../api/commands';
import type { Filters } from '../api/types/Filters';
import type { KeptSearch } from '../api/types/KeptSearch';
import { withoutDetails } from '../search/details';
import { sameFilters } from '../search/filters';
import { Remote } from './remote.svelte';
import { attempt } from './toasts.svelte';

class Collection {
  searches = new Remote(api.searches);

  saved(query: string, filters: Filters): KeptSearch | undefined {
    return this.searches.value?.find(
      (kept) => kept.saved && kept.query === query.trim() && sameFilters(kept.filters, filters),
    );
  }

  /** Notes a search that led somewhere as recent. */
  async remember(query: string, filters: Filters): Promise<void> {
    if (!query.trim() || this.saved(query, filters)) return;
    await attempt(api.keepSearch(query.trim(), withoutDetails(filters), false));
    this.searches.load();
  }

  async toggleSaved(query: string, filters: Filters): Promise<void> {
    const saved = this.saved(query, filters);
    if (saved) return this.forget(saved.id);
    await attempt(api.keepSearch(query.trim(), withoutDetails(filters), true), 'Search saved');
    this.searches.load();
  }

  async forget(search: number): Promise<void> {
    await attempt(api.forgetSearch(search));
    this.searches.load();
  }
}

export const collection = new Collection();
