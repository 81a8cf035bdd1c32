import { flushSync, mount } from 'svelte';
import { expect, test, vi } from 'vitest';
import { search } from '../state/search.svelte';
import { Rust } from '../testing/rust';
import { results } from '../testing/samples';
import SearchBar from './SearchBar.svelte';

// jsdom lays nothing out.
vi.stubGlobal(
  'ResizeObserver',
  class {
    observe = vi.fn();
    disconnect = vi.fn();
  },
);

test('an input method composes undisturbed, and what it commits is searched once', async () => {
  const rust = new Rust();
  mount(SearchBar, { target: document.body });
  flushSync();
  const box = document.activeElement as HTMLInputElement;
  expect(box.type).toBe('search');
  const type = (text: string): void => {
    box.value = text;
    box.dispatchEvent(new InputEvent('input', { bubbles: true }));
  };

  type('lease ');
  box.dispatchEvent(new CompositionEvent('compositionstart'));
  type('lease けい');
  await rust.last('search').answer(results([1]));
  box.dispatchEvent(new KeyboardEvent('keydown', { key: 'ArrowDown', isComposing: true, bubbles: true }));
  expect([box.value, search.selected, rust.calls('search').length]).toEqual(['lease けい', null, 1]);

  type('lease 契約');
  box.dispatchEvent(new CompositionEvent('compositionend'));
  type('lease 契約');
  await rust.last('search').answer(results([2]));
  expect(rust.calls('search').slice(1)).toMatchObject([{ args: { request: { query: 'lease 契約' } } }]);
});
