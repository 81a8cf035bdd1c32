import { beforeEach, describe, expect, test, vi } from 'vitest';
import type { SearchRequest } from '../api/types/SearchRequest';
import { NO_FILTERS } from '../search/filters';
import { PAGE_OF_HITS } from '../search/question';
import { type Call, Rust } from '../testing/rust';
import { hit, results, SETTINGS } from '../testing/samples';
import { RECHECK_MS, Search } from './search.svelte';
import { settings } from './settings.svelte';

let rust: Rust;
let search: Search;

const requests = (): SearchRequest[] => rust.calls('search_in_stages').map(({ args }) => args.request as SearchRequest);
const running = (): Call => rust.last('search_in_stages');
const shown = (): number[] | undefined => search.results?.results.map(({ id }) => id.file);

async function found(query: string, files: number[], more: boolean = false): Promise<void> {
  search.ask({ query });
  await running().send(results(files, { more }), 'blended');
  await running().send(results(files, { more }));
}

async function libraryNowGives(files: number[]): Promise<void> {
  search.libraryChanged();
  await vi.advanceTimersByTimeAsync(RECHECK_MS);
  await running().send(results(files));
}

beforeEach(() => {
  rust = new Rust();
  vi.clearAllTimers();
  search = new Search();
  settings.value = { ...SETTINGS, rerank: false };
});

describe('typing', () => {
  test('each key is sent at once, and only the newest is shown', async () => {
    search.ask({ query: 'l' });
    const stale = running();
    search.ask({ query: 'le' });
    expect(requests()).toMatchObject([{ query: 'l', typing: true }, { query: 'le' }]);
    await stale.send(results([1]));
    expect(shown()).toBeUndefined();
    await running().send(results([2]));
    expect(shown()).toEqual([2]);
  });

  test('a slow explanation neither holds up the next key nor replaces its hits', async () => {
    search.ask({ query: 'lease' });
    const slow = running();
    expect(slow.args.request).toMatchObject({ query: 'lease', explain: true });
    await slow.send(results([1]), 'blended');
    search.ask({ query: 'rent' });
    await running().send(results([2]), 'blended');
    await slow.send(results([1]));
    expect(shown()).toEqual([2]);
  });

  test('an answer to a query that was cleared is dropped', async () => {
    search.ask({ query: 'lease' });
    search.ask({ query: '' });
    await running().send(results([1]));
    expect(search.results).toBeNull();
  });

  test('Down ahead of the answer selects the new first hit, not the old one', async () => {
    await found('lease', [1]);
    search.ask({ query: 'rent' });
    search.move(1);
    expect(search.selected).toBeNull();
    await running().send(results([2, 3]));
    expect(search.selected).toBe('hit-2-2');
  });

  test('a failed search says why, and the next key works', async () => {
    search.ask({ query: 'a' });
    await running().fail({ code: 'busy', message: 'The library is busy.' });
    expect(search.failure?.code).toBe('busy');
    await found('ab', [1]);
    expect([search.failure, shown()]).toEqual([null, [1]]);
  });

  test('a failed explanation leaves the hits', async () => {
    search.ask({ query: 'a' });
    await running().send(results([1]), 'blended');
    await running().fail({ code: 'model-missing', message: 'No reranker.' });
    expect([shown(), search.results?.notice]).toEqual([[1], 'No reranker.']);
  });

  test('a filter alone browses, with nothing to explain', async () => {
    search.ask({ filters: { ...NO_FILTERS, types: ['pdf'] } });
    await running().send(results([1]));
    expect(requests()).toMatchObject([{ query: '', explain: false, filters: { types: ['pdf'] } }]);
  });
});

describe('stages', () => {
  test('a search that is typed past gives way to a later generation, and its cancelling is no failure', async () => {
    search.ask({ query: 'r' });
    const stale = running();
    search.ask({ query: 're' });
    await stale.fail({ code: 'cancelled', message: 'Cancelled.' });
    expect(stale.args.generation).toBeLessThan(running().args.generation as number);
    expect(search.failure).toBeNull();
  });

  test('clearing the query cancels a running search in Rust, and not an answered one', async () => {
    await found('lease', [1]);
    search.ask({ query: '' });
    expect(rust.calls('cancel_searches')).toEqual([]);
    search.ask({ query: 'r' });
    search.ask({ query: '' });
    expect(running().args.generation).toBeLessThan(rust.last('cancel_searches').args.before as number);
  });

  test('each stage is shown as it comes, from one request', async () => {
    settings.value = SETTINGS;
    search.ask({ query: 'lease' });
    await running().send(results([1]), 'words');
    expect(shown()).toEqual([1]);
    await running().send(results([1, 2]), 'blended');
    expect(shown()).toEqual([1, 2]);
    await running().send(results([2, 1]), 'ordered');
    expect(shown()).toEqual([2, 1]);
    expect(rust.calls('search_in_stages')).toMatchObject([{ args: { first: 'words', request: { rerank: 'auto' } } }]);
  });

  test('the hits by words can be read, and the blend does not move them then', async () => {
    search.ask({ query: 'lease' });
    await running().send(results([1]), 'words');
    search.move(1);
    await running().send(results([2, 1], { word_matches: 1 }), 'blended');
    expect([shown(), search.selected, search.heldBack]).toEqual([[1], 'hit-1-1', 'better']);
  });

  test('a changed library is asked again only after the last stage', async () => {
    search.ask({ query: 'lease' });
    await running().send(results([1]), 'blended');
    search.libraryChanged();
    await vi.advanceTimersByTimeAsync(RECHECK_MS);
    expect(requests()).toHaveLength(1);
    await running().send(results([1]));
    await vi.advanceTimersByTimeAsync(RECHECK_MS);
    expect(requests()).toHaveLength(2);
  });

  test('an ended query has no prefix until the next key, and its final first hit is selected', async () => {
    await found('Lu and Kan', [1]);
    settings.value = SETTINGS;
    search.end();
    expect(running().args).toMatchObject({ first: 'ordered', request: { typing: false, rerank: 'auto' } });
    await running().send(results([2, 1]));
    expect(search.selected).toBe('hit-2-2');
    search.ask({ mode: 'words' });
    await running().send(results([2]));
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
    await running().send(results([2, 1]));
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
    await running().send(results([]));
    search.hovered = true;
    await libraryNowGives([1]);
    expect(shown()).toEqual([1]);
  });

  test('a refined answer in another order moves neither the hits nor their passages', async () => {
    search.ask({ query: 'lease' });
    await running().send(results([1, 2]), 'blended');
    search.move(1);
    await running().send(results([], { results: [hit(2), hit(1, [7, 0])], word_matches: 2 }));
    expect([shown(), search.rows[0]?.passage?.index, search.heldBack]).toEqual([[1, 2], 0, 'better']);
  });

  test('a later stage that meets a new file offers newer results', async () => {
    search.ask({ query: 'lease' });
    await running().send(results([1]), 'blended');
    search.move(1);
    await running().send(results([2, 1]));
    expect([shown(), search.heldBack]).toEqual([[1], 'newer']);
  });

  test('more hits go below those on show, and are asked for once', async () => {
    await found('lease', [1, 2], true);
    search.more();
    search.more();
    expect(requests().filter(({ limit }) => limit !== PAGE_OF_HITS)).toMatchObject([{ limit: 2 * PAGE_OF_HITS }]);
    await running().send(results([3, 2, 1, 4]));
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
    await running().fail({ code: 'busy', message: 'The library is busy.' });
    expect([shown(), search.failure, search.results?.notice]).toEqual([[1, 2], null, 'The library is busy.']);
    search.more();
    expect(requests().at(-1)?.limit).toBe(2 * PAGE_OF_HITS);
  });
});

test('folding a hit moves the selection from its further passage to the hit', async () => {
  const lease = hit(1, [4, 9]);
  search.ask({ query: 'lease' });
  await running().send(results([], { results: [lease, hit(2)] }));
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
