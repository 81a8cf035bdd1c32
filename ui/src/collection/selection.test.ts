import { expect, test } from 'vitest';
import { selected } from './selection';

/** Selects from the start of the element `.from` to the start of `.to`. */
function select(markup: string): ReturnType<typeof selected> {
  document.body.innerHTML = `<div role="document">${markup}</div>`;
  const [from, to] = ['.from', '.to'].map((css) => document.querySelector(css) as Element);
  getSelection()?.setBaseAndExtent(from as Element, 0, to as Element, 0);
  return selected();
}

test('paragraphs stay apart, and the labels between them are left out', () => {
  const first = '<p><span data-passage="3">One. <b class="from">Two.</b></span></p>';
  const second = '<div class="place">Page 2</div><p><span data-passage="4">Three.<b class="to"> Four.</b></span></p>';
  expect(select(first + second)).toEqual({ selection: 'Two.\n\nThree.', passage: 3, page: null });
});

test('a selection starts on the first page of which it has words', () => {
  const pages = '<div data-page="1">One<b class="from"></b></div><div data-page="2">Two</div>';
  expect(select(`${pages}<div data-page="3">Three<b class="to"></b></div>`)).toEqual({
    selection: 'Two\fThree',
    passage: null,
    page: 2,
  });
  expect(select('<div data-page="1"><b class="from"> </b><b class="to">One</b></div>')).toBeNull();
});
