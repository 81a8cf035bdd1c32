import { beforeEach, expect, test, vi } from 'vitest';
import { ofFile } from '../search/subjects';
import { Rust } from '../testing/rust';
import { results } from '../testing/samples';
import type { Navigation } from './navigation.svelte';
import type { Search } from './search.svelte';

let rust: Rust;
let navigation: Navigation;
let search: Search;

beforeEach(async () => {
  vi.resetModules();
  ({ navigation } = await import('./navigation.svelte'));
  ({ search } = await import('./search.svelte'));
  rust = new Rust();
});

test('keys do not fill the history', () => {
  for (const query of ['l', 'le', 'lea']) navigation.edit({ query });
  expect(navigation.behind).toEqual([]);
});

test('back returns to the search that led to a hit, with that hit selected', async () => {
  navigation.edit({ query: 'lease' });
  await rust.last('search_in_stages').send(results([1, 2]));
  search.move(2);
  navigation.edit({ query: 'rent' });
  await rust.last('search_in_stages').send(results([3]));

  navigation.back();
  await rust.last('search_in_stages').send(results([1, 2]));
  expect([search.query, search.selected]).toEqual(['lease', 'hit-2-2']);
  navigation.forward();
  expect([search.query, search.selected]).toEqual(['rent', null]);
});

test('coming back from a page does not search again', async () => {
  navigation.edit({ query: 'lease' });
  await rust.last('search_in_stages').send(results([1]));
  navigation.go('settings');
  navigation.back();
  expect([navigation.page, rust.calls('search_in_stages').length]).toEqual(['search', 1]);
});

test('a new step ends the way forward', () => {
  navigation.go('models');
  navigation.back();
  navigation.go('about');
  navigation.forward();
  expect(navigation.page).toBe('about');
});

test('typing on another page leads to the search, and back again', () => {
  navigation.go('problems');
  navigation.edit({ query: 'l' });
  expect(navigation.page).toBe('search');
  navigation.back();
  expect(navigation.page).toBe('problems');
});

test('typing ends a search for similar documents, and back returns to it', async () => {
  navigation.findLike(ofFile('/offer.pdf'));
  expect(rust.last('similar').args).toMatchObject({ subject: { kind: 'file', path: '/offer.pdf' } });
  await rust.last('similar').answer(results([1]));
  search.move(1);
  navigation.edit({ query: 'rent' });
  await rust.last('search_in_stages').send(results([2]));
  expect(search.like).toBeNull();

  navigation.back();
  expect(search.rows).toEqual([]);
  await rust.last('similar').answer(results([1]));
  expect([search.like?.name, search.query, search.selected]).toEqual(['offer.pdf', '', 'hit-1-1']);
});

test('typing on the map stays there', () => {
  navigation.go('map');
  navigation.edit({ query: 'l' });
  expect([navigation.page, rust.calls('search_in_stages').length]).toEqual(['map', 1]);
});

test('a file that is slow to read does not hold up typing', () => {
  navigation.findLike(ofFile('/book.pdf'));
  navigation.edit({ query: 'l' });
  expect(rust.last('search_in_stages').args).toMatchObject({ request: { query: 'l' } });
});
