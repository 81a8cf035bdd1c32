// What the user keeps: quotes and searches.

import { api } from '../api/commands';
import type { DocumentRef } from '../api/types/DocumentRef';
import type { ExportFormat } from '../api/types/ExportFormat';
import type { Filters } from '../api/types/Filters';
import type { KeptSearch } from '../api/types/KeptSearch';
import type { Quote } from '../api/types/Quote';
import { sameFilters } from '../search/filters';

import { Remote } from './remote.svelte';
import { attempt } from './toasts.svelte';

class Collection {
  quotes = new Remote(api.quotes);
  searches = new Remote(api.searches);

  load(): void {
    this.quotes.load();
    this.searches.load();
  }

  async collect(id: DocumentRef, passage: number): Promise<void> {
    await attempt(api.collect(id, passage), 'Added to the collection');
    this.quotes.load();
  }

  copy(quote: Quote): Promise<boolean> {
    return attempt(api.collectedQuote(quote.id).then(api.copyText), 'Quote copied');
  }

  export(format: ExportFormat): Promise<boolean> {
    return attempt(api.exportQuotes(format), 'Collection exported');
  }

  async removeQuote(quote: number): Promise<void> {
    await attempt(api.removeQuote(quote));
    this.quotes.load();
  }

  saved(query: string, filters: Filters): KeptSearch | undefined {
    return this.searches.value?.find(
      (kept) => kept.saved && kept.query === query.trim() && sameFilters(kept.filters, filters),
    );
  }

  /** Notes a search that led somewhere as recent. */
  async remember(query: string, filters: Filters): Promise<void> {
    if (!query.trim() || this.saved(query, filters)) return;
    await attempt(api.keepSearch(query.trim(), filters, false));
    this.searches.load();
  }

  async toggleSaved(query: string, filters: Filters): Promise<void> {
    const saved = this.saved(query, filters);
    if (saved) return this.forget(saved.id);
    await attempt(api.keepSearch(query.trim(), filters, true), 'Search saved');
    this.searches.load();
  }

  async forget(search: number): Promise<void> {
    await attempt(api.forgetSearch(search));
    this.searches.load();
  }
}

export const collection = new Collection();
