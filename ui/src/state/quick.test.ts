import { beforeEach, expect, test, vi } from 'vitest';
import { type Call, Rust } from '../testing/rust';
import { results, SETTINGS } from '../testing/samples';
import { Quick } from './quick.svelte';
import { settings } from './settings.svelte';

let rust: Rust;
let quick: Quick;

const shown = (): number[] | undefined => quick.hits?.map(({ id }) => id.file);

function asked(): Call {
  quick.ask('lease');
  return rust.last('search_in_stages');
}

beforeEach(() => {
  rust = new Rust();
  vi.clearAllTimers();
  quick = new Quick();
  settings.value = { ...SETTINGS, rerank: false };
});

test('hits by words are shown while the model loads, and then the blend', async () => {
  const search = asked();
  await search.send(results([1]), 'words');
  expect(shown()).toEqual([1]);
  await search.send(results([2, 1]), 'blended');
  expect(shown()).toEqual([2, 1]);
});

test('a key that is pressed ahead of the hits waits for the blend', async () => {
  const search = asked();
  quick.openFile();
  await search.send(results([1]), 'words');
  await search.send(results([2, 1]), 'blended');
  expect(rust.calls('open_file')).toMatchObject([{ args: { file: 2 } }]);
});

test('the blend does not reorder the list once the user is in it', async () => {
  const search = asked();
  await search.send(results([1, 2]), 'words');
  quick.move(1);
  await search.send(results([2, 1]), 'blended');
  expect(shown()).toEqual([1, 2]);
});
