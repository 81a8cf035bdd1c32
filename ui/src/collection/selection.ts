// What is selected in the reader, as a quote needs it.

import type { QuoteRequest } from '../api/types/QuoteRequest';

/** What ends each kind of block. A form feed tells Rust that the selection goes on to the next page. */
const ENDS = { 'p, h4, pre, li, table': '\n\n', tr: '\n', 'td:not(:last-child)': '\t', '[data-page]': '\f' };

function numberOn(element: Element | null | undefined, name: 'passage' | 'page'): number | null {
  const value = element?.getAttribute(`data-${name}`);
  return value ? Number(value) : null;
}

/** Null where nothing of the document's own text is selected. */
export function selected(): Omit<QuoteRequest, 'id'> | null {
  const [selection, pane] = [getSelection(), document.querySelector('[role=document]')];
  const range = selection?.rangeCount ? selection.getRangeAt(0) : null;
  if (!range || !pane?.contains(range.commonAncestorContainer)) return null;

  const copy = range.cloneContents();
  for (const label of copy.querySelectorAll('.place, [data-chrome]')) label.remove();
  // A selection often starts at the very end of one run or page, or ends at the start of the next.
  const filled = [...copy.querySelectorAll('[data-passage], [data-page]')].filter((part) => part.textContent.trim());
  const around = range.commonAncestorContainer;
  const start = filled[0] ?? (around instanceof Element ? around : around.parentElement);
  for (const [css, end] of Object.entries(ENDS)) for (const block of copy.querySelectorAll(css)) block.append(end);

  const text = copy.textContent.trim();
  if (!text) return null;
  return {
    selection: text,
    passage: numberOn(start?.closest('[data-passage]'), 'passage'),
    page: numberOn(start?.closest('[data-page]'), 'page'),
  };
}
