// Where the keyboard is among the quotes.

import { tick } from 'svelte';

/** Once the list has been drawn again. With no such quote, the page takes the focus. */
export async function focusQuote(id: number | null | undefined): Promise<void> {
  await tick();
  const citation = document.querySelector<HTMLElement>(`[data-quote="${id}"]`);
  citation?.closest('figure')?.scrollIntoView({ block: 'nearest' });
  (citation ?? document.querySelector<HTMLElement>('main section'))?.focus();
}
