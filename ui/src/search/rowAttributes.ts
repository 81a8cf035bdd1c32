// What the rows of hits and of documents share: their role, and what the pointer does to them.

import type { HTMLAttributes } from 'svelte/elements';
import { listActions } from '../state/listActions.svelte';
import { currentKey, picks } from '../state/picks.svelte';
import { reader } from '../state/reader.svelte';
import { IS_MAC } from '../text/keys';

/** The list has the focus and handles the keys. `show` makes the row the current one. */
export function rowAttributes(key: string, show: () => void): HTMLAttributes<HTMLElement> {
  return {
    id: key,
    role: 'option',
    'aria-selected': picks.count ? picks.has(key) : key === currentKey(),
    'aria-current': key === currentKey() || undefined,
    onclick: (event) => {
      if (event.shiftKey) return picks.extend(show);
      if (IS_MAC ? event.metaKey : event.ctrlKey) {
        // As in a file manager, the row that was chosen before is the first of several.
        if (!picks.count && currentKey() !== key) picks.toggle();
        picks.toggle(key);
      }
      show();
    },
    ondblclick: () => reader.openFile(),
    oncontextmenu: (event) => {
      event.preventDefault();
      if (!picks.has(key)) picks.clear();
      if (currentKey() !== key) show();
      listActions.openMenu({ x: event.clientX, y: event.clientY });
    },
  };
}
