// How the window's room is shared out.

import { MediaQuery } from 'svelte/reactivity';

const COMPACT_KEY = 'compact-lists';

class Layout {
  /** Whether the reader has the whole window, with the hits put away. */
  readerOnly = $state(false);

  /** Below this, an open sidebar and the hits leave a page too small to read. */
  #narrow = new MediaQuery('max-width: 959px');
  /** The user's choice lasts until the window or the reader asks for something else. */
  folded: boolean = $derived(this.#narrow.current || this.readerOnly);

  /** Whether lists have one line for each document. */
  compact = $state(localStorage.getItem(COMPACT_KEY) === 'true');

  toggleCompact(): void {
    this.compact = !this.compact;
    localStorage.setItem(COMPACT_KEY, String(this.compact));
  }
}

export const layout = new Layout();
