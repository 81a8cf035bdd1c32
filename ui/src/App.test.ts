import { flushSync, mount } from 'svelte';
import { expect, test } from 'vitest';
import { focusedBox, type } from './testing/browser';
import App from './App.svelte';
import type { Source } from './api/types/Source';
import { library } from './state/library.svelte';
import { Rust } from './testing/rust';
import { overview, results } from './testing/samples';

const NOTES: Source = {
  id: 1,
  path: '/notes',
  name: 'notes',
  is_folder: true,
  documents: 12,
  offline: false,
  unwatched: null,
  exclusions: [],
};

test('the box takes a query before Rust has answered anything, and is not disturbed when it does', async () => {
  const rust = new Rust();
  mount(App, { target: document.body });
  flushSync();
  const box = focusedBox();
  expect(document.body.textContent).not.toMatch(/Drop|Nothing to search/);

  type('lease');
  await rust.last('search_in_stages').send(results([1, 2]));
  expect(document.querySelectorAll('[role=option]')).toHaveLength(2);

  for (const listening of rust.calls('plugin:event|listen')) await listening.answer(0);
  await rust.last('overview').answer({ ...overview(), sources: [NOTES] });
  expect(document.querySelector('nav')?.textContent).toContain('notes');
  expect(focusedBox()).toBe(box);
  expect([box.value, box.selectionStart]).toEqual(['lease', 5]);

  library.update({ ...overview(), library: '/empty.db' });
  flushSync();
  expect(document.querySelector('h1')?.textContent).toContain('Drop');
});
