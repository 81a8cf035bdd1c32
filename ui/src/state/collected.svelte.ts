// Which passages of the documents on show are in a collection.

import { api } from '../api/commands';
import type { CollectedPassage } from '../api/types/CollectedPassage';
import type { DocumentRef } from '../api/types/DocumentRef';
import { hitKey } from '../search/rows';
import { browsing } from './browsing.svelte';
import { quotes } from './quotes.svelte';
import { reader } from './reader.svelte';
import { Remote } from './remote.svelte';
import { search } from './search.svelte';
import { watch } from './watch.svelte';

function onShow(): DocumentRef[] {
  const shown = [reader.document, ...(search.results?.results ?? []), ...Object.values(browsing.entries)];
  return quotes.total ? shown.flatMap((document) => (document ? [document.id] : [])) : [];
}

class Collected {
  #byDocument = new Remote(async () => {
    const ids = onShow();
    const found = ids.length ? await api.collectedIn(ids) : [];
    return Object.fromEntries(ids.map((id, at) => [hitKey({ id }), found[at]]));
  });

  /** In reading order. */
  in(id: DocumentRef): CollectedPassage[] {
    return this.#byDocument.value?.[hitKey({ id })] ?? [];
  }

  /** To be called once, while the root component is set up. */
  follow(): void {
    watch(
      () => JSON.stringify([onShow(), quotes.collections, quotes.total]),
      () => this.#byDocument.load(),
    );
  }
}

export const collected = new Collected();
