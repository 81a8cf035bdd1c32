import { beforeEach, expect, test, vi } from 'vitest';
import { Rust } from '../testing/rust';
import { hit, point, results } from '../testing/samples';
import { MapView, MOST_LIT, REST_MS } from './mapView.svelte';
import { search } from './search.svelte';

let rust: Rust;
let mapView: MapView;

const lit = (): number[] => mapView.lit.map(({ id }) => id.document);

beforeEach(async () => {
  rust = new Rust();
  vi.clearAllTimers();
  mapView = new MapView();
  mapView.load();
  await rust.last('map').answer({ points: [1, 2, 3].map((document) => point(document)), clusters: [] });
});

test('hits beyond the list light up too, until the next search', async () => {
  search.ask({ query: 'honey' });
  await rust.last('search_in_stages').send(results([1], { more: true }));
  mapView.widen();
  expect(lit()).toEqual([1]);
  await vi.advanceTimersByTimeAsync(REST_MS);
  expect(rust.last('search').args).toMatchObject({ request: { query: 'honey', limit: MOST_LIT } });
  await rust.last('search').answer(results([1, 3]));
  expect(lit()).toEqual([1, 3]);

  search.ask({ query: 'wax' });
  await rust.last('search_in_stages').send(results([2]));
  expect(lit()).toEqual([2]);
});

test('a weak hit stays dark, and one that is not on the map is passed over', async () => {
  search.ask({ query: 'honey' });
  await rust.last('search_in_stages').send(results([], { results: [hit(9), hit(2), { ...hit(1), weak: true }] }));
  expect(lit()).toEqual([2]);
});
