import { beforeEach, expect, test, vi } from 'vitest';
import { Rust } from '../testing/rust';
import { hit, passage } from '../testing/samples';
import { Finder, PASSAGES_A_CALL, PAUSE_MS, type Searched } from './finder.svelte';

const TOTAL = PASSAGES_A_CALL + 10;
let rust: Rust;
let reader: Searched;
let finder: Finder;

async function answer(texts: Record<number, string>): Promise<void> {
  const from = rust.last('passages').args.from as number;
  const length = Math.min(PASSAGES_A_CALL, TOTAL - from);
  await rust.last('passages').answer(Array.from({ length }, (_, at) => passage(from + at, texts[from + at] ?? '.')));
}

beforeEach(() => {
  rust = new Rust();
  const document = { id: { file: 1, document: 1 }, outline: { passage_count: TOTAL } };
  reader = { document, at: { index: 20, page: null }, point: (at) => (reader.at = at) };
  finder = new Finder(reader);
});

test('a long document is counted whole, from where the user is, and stepped round', async () => {
  const texts = { 3: 'rent due', [PASSAGES_A_CALL - 1]: 'rent due, rent', [PASSAGES_A_CALL]: 'due' };
  finder.type('rent due');
  await answer(texts);
  expect([finder.progress, finder.current]).toEqual(['reading', null]);
  await answer(texts);
  expect([finder.progress, finder.found.length, reader.at?.index]).toEqual(['done', 3, PASSAGES_A_CALL - 1]);
  finder.step(1);
  finder.step(1);
  expect(reader.at?.index).toBe(3);
  finder.step(-1);
  expect(finder.current).toMatchObject({ index: PASSAGES_A_CALL - 1, nth: 1 });
});

test('a text that is typed past is read no further', async () => {
  finder.type('r');
  finder.type('ru');
  await answer({ 30: 'rent' });
  expect([finder.found, rust.calls('passages').map(({ args }) => args.from)]).toEqual([[], [0, 0]]);
});

test('by meaning, the model is asked once typing pauses, and the best passage comes first', async () => {
  finder.toggleMeaning();
  for (const text of ['lea', 'leaving early']) finder.type(text);
  vi.advanceTimersByTime(PAUSE_MS);
  expect(rust.calls('passages_in').map(({ args }) => args.request)).toMatchObject([{ query: 'leaving early ' }]);
  await rust.last('passages_in').answer(hit(1, [40, 7]).passages);
  expect([finder.found.map(({ index }) => index), reader.at?.index]).toEqual([[40, 7], 40]);
});
