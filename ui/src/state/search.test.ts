import { beforeEach, describe, expect, test, vi } from 'vitest';
import type { SearchRequest } from '../api/types/SearchRequest';
import { NO_FILTERS } from '../search/filters';
import { PAGE_OF_HITS } from '../search/question';
import { Rust } from '../testing/rust';
import { hit, results, SETTINGS } from '../testing/samples';
import { RECHECK_MS, RERANK_MS, REST_MS, Search, WORDS_MS } from './search.svelte';
import { settings } from './settings.svelte';

let rust: Rust;
let search: Search;

const requests = (): SearchRequest[] => rust.calls('search').map(({ args }) => args.request as SearchRequest);
const shown = (): number[] | undefined => search.results?.results.map(({ id }) => id.file);

async function found(query: string, files: number[], more: boolean = false): Promise<void> {
  search.ask({ query });
  await rust.last('search').answer(results(files, { more }));
  await vi.advanceTimersByTimeAsync(REST_MS);
  await rust.last('search').answer(results(files, { more }));
}

async function libraryNowGives(files: number[]): Promise<void> {
  search.libraryChanged();
  await vi.advanceTimersByTimeAsync(RECHECK_MS);
  await rust.last('search').answer(results(files));
}

beforeEach(() => {
  rust = new Rust();
  vi.clearAllTimers();
  search = new Search();
  settings.value = { ...SETTINGS, rerank: false };
});

describe('typing', () => {
  test('the first key is sent at once, and of those behind it only the newest', async () => {
    for (const query of ['l', 'le', 'lea']) search.ask({ query });
    expect(requests()).toMatchObject([{ query: 'l', typing: true, explain: false }]);
    await rust.last('search').answer(results([1]));
    expect(shown()).toBeUndefined();
    expect(requests().map(({ query }) => query)).toEqual(['l', 'lea']);
    await rust.last('search').answer(results([2]));
    expect(shown()).toEqual([2]);
  });

  test('a slow explanation neither holds up the next key nor replaces its hits', async () => {
    search.ask({ query: 'lease' });
    await rust.last('search').answer(results([1]));
    await vi.advanceTimersByTimeAsync(REST_MS);
    const explanation = rust.last('search');
    expect(explanation.args.request).toMatchObject({ query: 'lease', explain: true });
    search.ask({ query: 'rent' });
    await rust.last('search').answer(results([2]));
    await explanation.answer(results([1]));
    expect(shown()).toEqual([2]);
  });

  test('an answer to a query that was cleared is dropped', async () => {
    search.ask({ query: 'lease' });
    search.ask({ query: '' });
    await rust.last('search').answer(results([1]));
    expect(search.results).toBeNull();
  });

  test('Down ahead of the answer selects the new first hit, not the old one', async () => {
    await found('lease', [1]);
    search.ask({ query: 'rent' });
    search.move(1);
    expect(search.selected).toBeNull();
    await rust.last('search').answer(results([2, 3]));
    expect(search.selected).toBe('hit-2-2');
  });

  test('a failed search says why, and the next key works', async () => {
    search.ask({ query: 'a' });
    await rust.last('search').fail({ code: 'busy', message: 'The library is busy.' });
    expect(search.failure?.code).toBe('busy');
    await found('ab', [1]);
    expect([search.failure, shown()]).toEqual([null, [1]]);
  });

  test('a failed explanation leaves the hits', async () => {
    search.ask({ query: 'a' });
    await rust.last('search').answer(results([1]));
    await vi.advanceTimersByTimeAsync(REST_MS);
    await rust.last('search').fail({ code: 'model-missing', message: 'No reranker.' });
    expect([shown(), search.results?.notice]).toEqual([[1], 'No reranker.']);
  });

  test('a filter alone browses, with nothing to explain', async () => {
    search.ask({ filters: { ...NO_FILTERS, types: ['pdf'] } });
    await rust.last('search').answer(results([1]));
    await vi.advanceTimersByTimeAsync(REST_MS);
    expect(requests()).toMatchObject([{ query: '', filters: { types: ['pdf'] } }]);
  });
});

describe('stages', () => {
  test('a search that is typed past is cancelled in Rust, and an answered one is not', async () => {
    await found('lease', [1]);
    search.ask({ query: 'r' });
    expect(rust.calls('cancel_searches')).toEqual([]);
    const stale = rust.last('search');
    search.ask({ query: 're' });
    await stale.fail({ code: 'cancelled', message: 'Cancelled.' });
    const { before } = rust.last('cancel_searches').args;
    expect(stale.args.generation).toBeLessThan(before as number);
    expect([rust.last('search').args.generation, search.failure]).toEqual([before, null]);
  });

  test('words come first while the model keeps the blend waiting', async () => {
    search.ask({ query: 'lease' });
    const blend = rust.last('search');
    await vi.advanceTimersByTimeAsync(WORDS_MS);
    expect(requests().map(({ mode }) => mode)).toEqual(['hybrid', 'words']);
    await rust.last('search').answer(results([1]));
    expect(shown()).toEqual([1]);
    await blend.answer(results([2, 1]));
    expect(shown()).toEqual([2, 1]);
  });

  test('the hits by words can be read, and the blend does not move them then', async () => {
    search.ask({ query: 'lease' });
    const blend = rust.last('search');
    await vi.advanceTimersByTimeAsync(WORDS_MS);
    await rust.last('search').answer(results([1]));
    search.move(1);
    await blend.answer(results([2, 1], { word_matches: 1 }));
    expect([shown(), search.selected, search.heldBack]).toEqual([[1], 'hit-1-1', 'better']);
  });

  test('hits by words never replace the blend', async () => {
    search.ask({ query: 'lease' });
    const blend = rust.last('search');
    await vi.advanceTimersByTimeAsync(WORDS_MS);
    const words = rust.last('search');
    await blend.answer(results([2, 1]));
    await words.answer(results([1]));
    expect(shown()).toEqual([2, 1]);
  });

  test('the reranker is asked by the time since the key, and its order does not wait for the snippets', async () => {
    settings.value = SETTINGS;
    search.ask({ query: 'lease' });
    await vi.advanceTimersByTimeAsync(WORDS_MS - 1);
    await rust.last('search').answer(results([1, 2]));
    await vi.advanceTimersByTimeAsync(RERANK_MS - WORDS_MS + 1);
    await rust.last('search').answer(results([2, 1]));
    expect(shown()).toEqual([2, 1]);
    await vi.advanceTimersByTimeAsync(REST_MS);
    expect(requests()).toMatchObject([
      { rerank: false, explain: false },
      { rerank_if_able: true, explain: false },
      { rerank_if_able: true, explain: true },
    ]);
  });

  test('an ended query has no prefix until the next key, and its final first hit is selected', async () => {
    await found('Lu and Kan', [1]);
    settings.value = SETTINGS;
    search.end();
    expect(requests().at(-1)).toMatchObject({ typing: false, rerank_if_able: true });
    await rust.last('search').answer(results([2, 1]));
    expect(search.selected).toBe('hit-2-2');
    search.ask({ mode: 'words' });
    await rust.last('search').answer(results([2]));
    search.ask({ query: 'Lu and Kant' });
    expect(requests().slice(-2)).toMatchObject([{ typing: false }, { typing: true }]);
  });
});

describe('the list does not move under the user', () => {
  test('it follows the library while nobody is in it', async () => {
    await found('lease', [1]);
    await libraryNowGives([2, 1]);
    expect([shown(), search.heldBack]).toEqual([[2, 1], null]);
  });

  test('it only offers newer results while the pointer is over it', async () => {
    await found('lease', [1]);
    search.hovered = true;
    await libraryNowGives([2, 1]);
    expect([shown(), search.heldBack]).toEqual([[1], 'newer']);
  });

  test('taking the offer keeps the selection', async () => {
    await found('lease', [1]);
    search.move(1);
    await libraryNowGives([2, 1]);
    expect(shown()).toEqual([1]);
    search.refresh();
    await rust.last('search').answer(results([2, 1]));
    expect([shown(), search.selected, search.heldBack]).toEqual([[2, 1], 'hit-1-1', null]);
  });

  test('nothing is offered when the change leaves the hits as they are', async () => {
    await found('lease', [1]);
    search.move(1);
    await libraryNowGives([1]);
    expect(search.heldBack).toBeNull();
  });

  test('an empty list fills, wherever the pointer is', async () => {
    search.ask({ query: 'lease' });
    await rust.last('search').answer(results([]));
    search.hovered = true;
    await libraryNowGives([1]);
    expect(shown()).toEqual([1]);
  });

  test('a refined answer in another order moves neither the hits nor their passages', async () => {
    search.ask({ query: 'lease' });
    await rust.last('search').answer(results([1, 2]));
    search.move(1);
    await vi.advanceTimersByTimeAsync(REST_MS);
    await rust.last('search').answer(results([], { results: [hit(2), hit(1, [7, 0])], word_matches: 2 }));
    expect([shown(), search.rows[0]?.passage?.index, search.heldBack]).toEqual([[1, 2], 0, 'better']);
  });

  test('a later stage that meets a new file offers newer results', async () => {
    search.ask({ query: 'lease' });
    await rust.last('search').answer(results([1]));
    search.move(1);
    await vi.advanceTimersByTimeAsync(REST_MS);
    await rust.last('search').answer(results([2, 1]));
    expect([shown(), search.heldBack]).toEqual([[1], 'newer']);
  });

  test('more hits go below those on show, and are asked for once', async () => {
    await found('lease', [1, 2], true);
    search.more();
    search.more();
    expect(requests().filter(({ limit }) => limit !== PAGE_OF_HITS)).toMatchObject([{ limit: 2 * PAGE_OF_HITS }]);
    await rust.last('search').answer(results([3, 2, 1, 4]));
    expect(shown()).toEqual([1, 2, 3, 4]);
  });

  test('Down selects a hit while more are on their way', async () => {
    await found('lease', [1, 2], true);
    search.more();
    search.move(1);
    expect(search.selected).toBe('hit-1-1');
  });

  test('a failure to get more leaves the hits, and the same are asked for again', async () => {
    await found('lease', [1, 2], true);
    search.more();
    await rust.last('search').fail({ code: 'busy', message: 'The library is busy.' });
    expect([shown(), search.failure, search.results?.notice]).toEqual([[1, 2], null, 'The library is busy.']);
    search.more();
    expect(requests().at(-1)?.limit).toBe(2 * PAGE_OF_HITS);
  });
});

test('folding a hit moves the selection from its further passage to the hit', async () => {
  const lease = hit(1, [4, 9]);
  search.ask({ query: 'lease' });
  await rust.last('search').answer(results([], { results: [lease, hit(2)] }));
  search.toggle(lease);
  search.move(2);
  expect(search.selected).toBe('hit-1-1-9');
  search.toggle(lease);
  expect([search.selected, search.rows.length]).toEqual(['hit-1-1', 2]);
});

test('a search is noted as recent when it first leads to a hit', async () => {
  await found('lease ', [1, 2]);
  expect(rust.calls('keep_search')).toEqual([]);
  search.move(1);
  search.move(1);
  expect(rust.calls('keep_search')).toMatchObject([{ args: { query: 'lease', saved: false } }]);
});
