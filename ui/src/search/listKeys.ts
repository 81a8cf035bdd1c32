// The keys that the search box and the list of hits share.

import { browsing } from '../state/browsing.svelte';
import { listActions } from '../state/listActions.svelte';
import { picks } from '../state/picks.svelte';
import { reader } from '../state/reader.svelte';
import { search } from '../state/search.svelte';
import { isComposing, matches } from '../text/keys';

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

/** The keys for acting on several rows. Says whether this was one. In the search box, Space and Mod+A are the text's. */
function handlePickKey(event: KeyboardEvent, step: number | undefined, inBox: boolean): boolean {
  const list = search.folder ? browsing : search;
  if (step && matches(`Shift+${event.key}`, event)) picks.extend(() => list.move(step));
  else if (!inBox && matches(' ', event)) picks.toggle();
  else if (!inBox && matches('Mod+A', event)) void picks.tickAll();
  else if (matches('Escape', event) && picks.count) picks.clear();
  else if ((matches('Shift+F10', event) || matches('ContextMenu', event)) && picks.passages.length)
    listActions.openMenu();
  else return false;
  return true;
}

export function handleListKey(event: KeyboardEvent): void {
  if (isComposing(event)) return;
  const inBox = event.target instanceof HTMLInputElement;
  const step = STEPS[event.key] ?? (inBox ? undefined : LEAPS[event.key]);
  if (handlePickKey(event, step, inBox)) return event.preventDefault();
  if (event.ctrlKey || event.metaKey || event.altKey || event.shiftKey) return;
  const row = search.selectedRow;
  if (step) (search.folder ? browsing : search).move(step);
  else if (event.key === 'Enter') read();
  else if (event.key === 'ArrowRight' && row && caretIsFree(event)) search.unfold(row.hit);
  else return;
  event.preventDefault();
}
