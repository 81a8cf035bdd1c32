// Shows the passage that a kindred:// link leads to, beside the list of its file.

import { api } from '../api/commands';
import { on } from '../api/events';
import type { LinkTarget } from '../api/types/LinkTarget';
import { NO_FILTERS } from '../search/filters';
import { hitKey } from '../search/rows';
import { navigation } from './navigation.svelte';
import { reader } from './reader.svelte';
import { search } from './search.svelte';
import { attempt, toasts } from './toasts.svelte';
import { watch } from './watch.svelte';

/** To be called once, while the root component is set up. */
export function followLinks(): void {
  // A new list closes the reader, so the link waits for the list, and then for its document.
  let awaitingList: LinkTarget | null = null;
  let awaitingDocument: LinkTarget | null = null;

  async function take(): Promise<void> {
    awaitingList = await api.takeLink();
    if (awaitingList) navigation.find('', { ...NO_FILTERS, within: [awaitingList.path] });
  }
  const follow = (): Promise<boolean> => attempt(take());
  void on('link', () => void follow()).then(follow);

  watch(
    () => search.answers,
    () => {
      [awaitingDocument, awaitingList] = [awaitingList, null];
      if (!awaitingDocument) return;
      const key = hitKey(awaitingDocument);
      search.selected = search.rows.some((row) => row.key === key) ? key : null;
      reader.open({ id: awaitingDocument.id, passages: [], copies: [] }, undefined, '');
    },
  );

  watch(
    () => reader.document,
    (document) => {
      const target = awaitingDocument;
      if (!target || document?.id.document !== target.id.document) return;
      awaitingDocument = null;
      reader.point(target.passage);
      reader.entering = true;
      if (!target.passage) toasts.note('The document has changed, and no longer has the passage');
    },
  );
}
