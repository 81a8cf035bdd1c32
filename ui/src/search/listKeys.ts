// The keys that the search box and the list of hits share.

import { browsing } from '../state/browsing.svelte';
import { reader } from '../state/reader.svelte';
import { search } from '../state/search.svelte';
import { isComposing } from '../text/keys';

const STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1, PageDown: 5, PageUp: -5 };
/** In the search box, these move the caret. */
const LEAPS: Record<string, number> = { Home: -Infinity, End: Infinity };

function read(): void {
  if ((search.folder ? browsing : search).selected !== null) reader.entering = true;
  else if (search.folder) browsing.move(1);
  else search.end();
}

/** In a text field, Right belongs to the caret until it is at the right edge, where Arabic and Hebrew start. */
function caretIsFree({ target }: KeyboardEvent): boolean {
  if (!(target instanceof HTMLInputElement)) return true;
  const rightToLeft = getComputedStyle(target).direction === 'rtl';
  return rightToLeft ? target.selectionEnd === 0 : target.selectionStart === target.value.length;
}

export function handleListKey(event: KeyboardEvent): void {
  if (isComposing(event) || event.ctrlKey || event.metaKey || event.altKey || event.shiftKey) return;
  const step = STEPS[event.key] ?? (event.target instanceof HTMLInputElement ? undefined : LEAPS[event.key]);
  const row = search.selectedRow;
  if (step) (search.folder ? browsing : search).move(step);
  else if (event.key === 'Enter') read();
  else if (event.key === 'ArrowRight' && row && caretIsFree(event)) search.unfold(row.hit);
  else return;
  event.preventDefault();
}
