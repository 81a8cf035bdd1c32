// The keys that the search box and the list of hits share.

import { reader } from '../state/reader.svelte';
import { search } from '../state/search.svelte';
import { isComposing } from '../text/keys';

const STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1, PageDown: 5, PageUp: -5 };

function read(): void {
  if (search.selected === null) search.end();
  else reader.entering = true;
}

/** In a text field, Right belongs to the caret until it is at the right edge, where Arabic and Hebrew start. */
function caretIsFree({ target }: KeyboardEvent): boolean {
  if (!(target instanceof HTMLInputElement)) return true;
  const rightToLeft = getComputedStyle(target).direction === 'rtl';
  return rightToLeft ? target.selectionEnd === 0 : target.selectionStart === target.value.length;
}

export function handleListKey(event: KeyboardEvent): void {
  if (isComposing(event) || event.ctrlKey || event.metaKey || event.altKey || event.shiftKey) return;
  const step = STEPS[event.key];
  const row = search.selectedRow;
  if (step) search.move(step);
  else if (event.key === 'Enter') read();
  else if (event.key === 'ArrowRight' && row && caretIsFree(event)) search.toggle(row.hit);
  else return;
  event.preventDefault();
}
