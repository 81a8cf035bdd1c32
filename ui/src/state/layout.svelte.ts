// How the window's width is shared out.

import { MediaQuery } from 'svelte/reactivity';

class Layout {
  /** Whether the reader has the whole window, with the hits put away. */
  readerOnly = $state(false);

  /** Below this, an open sidebar and the hits leave a page too small to read. */
  #narrow = new MediaQuery('max-width: 959px');
  /** The user's choice lasts until the window or the reader asks for something else. */
  folded: boolean = $derived(this.#narrow.current || this.readerOnly);
}

export const layout = new Layout();
