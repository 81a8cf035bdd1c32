import { beforeEach, expect, test, vi } from 'vitest';
import type { SearchRequest } from '../api/types/SearchRequest';
import { type Call, Rust } from '../testing/rust';
import { results, SETTINGS } from '../testing/samples';
import { Quick } from './quick.svelte';
import { WORDS_MS } from './search.svelte';
import { settings } from './settings.svelte';

let rust: Rust;
let quick: Quick;

const shown = (): number[] | undefined => quick.hits?.map(({ id }) => id.file);

/** Asks while the model loads, and gives the two searches that are then under way. */
async function askedOfASlowModel(): Promise<{ blend: Call; words: Call }> {
  quick.ask('lease');
  const blend = rust.last('search');
  await vi.advanceTimersByTimeAsync(WORDS_MS);
  const words = rust.last('search');
  expect((words.args.request as SearchRequest).mode).toBe('words');
  return { blend, words };
}

beforeEach(() => {
  rust = new Rust();
  vi.clearAllTimers();
  quick = new Quick();
  settings.value = { ...SETTINGS, rerank: false };
});

test('hits by words are shown while the model loads, and then the blend', async () => {
  const { blend, words } = await askedOfASlowModel();
  await words.answer(results([1]));
  expect(shown()).toEqual([1]);
  await blend.answer(results([2, 1]));
  expect(shown()).toEqual([2, 1]);
});

test('hits by words that come late do not replace the blend', async () => {
  const { blend, words } = await askedOfASlowModel();
  await blend.answer(results([2]));
  await words.answer(results([1]));
  expect(shown()).toEqual([2]);
});

test('the blend does not reorder the list once the user is in it', async () => {
  const { blend, words } = await askedOfASlowModel();
  await words.answer(results([1, 2]));
  quick.move(1);
  await blend.answer(results([2, 1]));
  expect(shown()).toEqual([1, 2]);
});
