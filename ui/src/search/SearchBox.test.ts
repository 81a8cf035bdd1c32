import { flushSync, mount, unmount } from 'svelte';
import { beforeEach, expect, test } from 'vitest';
import { search } from '../state/search.svelte';
import { focusedBox, press, type } from '../testing/browser';
import { Rust } from '../testing/rust';
import { results } from '../testing/samples';
import { NO_QUESTION } from './question';
import SearchBox from './SearchBox.svelte';

let rust: Rust;
let box: HTMLInputElement;

beforeEach(() => {
  rust = new Rust();
  search.ask(NO_QUESTION);
  const mounted = mount(SearchBox, { target: document.body });
  flushSync();
  box = focusedBox();
  return () => unmount(mounted);
});

test('an input method composes undisturbed, and what it commits is searched once', async () => {
  type('lease ');
  box.dispatchEvent(new CompositionEvent('compositionstart'));
  type('lease けい');
  await rust.last('search_in_stages').send(results([1]));
  press('ArrowDown', { isComposing: true });
  expect([box.value, search.selected, rust.calls('search_in_stages').length]).toEqual(['lease けい', null, 1]);

  type('lease 契約');
  box.dispatchEvent(new CompositionEvent('compositionend'));
  type('lease 契約');
  await rust.last('search_in_stages').send(results([2]));
  expect(rust.calls('search_in_stages').slice(1)).toMatchObject([{ args: { request: { query: 'lease 契約' } } }]);
});

test('the key that ends a composition does nothing more, though WebKit sends it afterwards', async () => {
  box.dispatchEvent(new CompositionEvent('compositionstart'));
  type('契約');
  box.dispatchEvent(new CompositionEvent('compositionend'));
  for (const key of ['Enter', 'Escape']) press(key, { keyCode: 229 });
  await rust.last('search_in_stages').send(results([1]));
  expect([search.query, search.selected]).toEqual(['契約', null]);
});

test('Tab ahead of the completions waits for them, and past the last one moves the focus', async () => {
  const offer = (value: string): object => ({ value, documents: 1, query: `tide tag:${value} ` });
  type('tide tag:c');
  expect(press('Tab')).toBe(false);
  await rust.last('completions').answer([offer('coast'), offer('cliff')]);
  expect(box.value).toBe('tide tag:coast ');
  expect([press('Tab'), press('Tab'), search.query]).toEqual([false, true, 'tide tag:cliff ']);
  await rust.last('search_in_stages').send(results([]));
  expect(rust.last('search_in_stages').args).toMatchObject({ request: { query: 'tide tag:cliff ' } });
  await rust.last('search_in_stages').send(results([1]));
});

test.each([
  ['ltr', 'lease', 0, 5],
  ['rtl', 'إيجار', 5, 0],
])('in %s text, Right moves the caret until that is at the right edge', async (direction, query, left, right) => {
  box.style.direction = direction;
  type(query);
  await rust.last('search_in_stages').send(results([1]));
  press('ArrowDown');
  box.setSelectionRange(left, left);
  expect([press('ArrowRight'), search.expanded]).toEqual([true, []]);
  box.setSelectionRange(right, right);
  expect([press('ArrowRight'), search.expanded]).toEqual([false, ['hit-1-1']]);
});
