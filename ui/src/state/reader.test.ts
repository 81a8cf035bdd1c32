import { beforeEach, expect, test } from 'vitest';
import { Rust } from '../testing/rust';
import { hit, outline, passage } from '../testing/samples';
import { Reader } from './reader.svelte';

let rust: Rust;
let reader: Reader;

function open(file: number, passages: number[] = [0], query: string = 'lease'): void {
  const found = hit(file, passages);
  reader.open(found, found.passages[0], query);
}

beforeEach(() => {
  rust = new Rust();
  reader = new Reader();
});

test('running down the hits opens only the one where the user stops', async () => {
  for (const file of [1, 2, 3]) open(file);
  await rust.last('outline').answer(outline({ title: 'one' }));
  expect(reader.document).toBeNull();
  await rust.last('outline').answer(outline({ title: 'three' }));
  expect([reader.document?.id.file, rust.calls('outline').length]).toEqual([3, 2]);
});

test('next and previous visit the matches by words and by meaning in reading order, and go round', async () => {
  open(1, [5, 8]);
  await rust.last('outline').answer(
    outline({
      matches: [
        { index: 2, page: 1 },
        { index: 5, page: 2 },
      ],
    }),
  );
  const visited = ([1, 1, 1, -1, -1] as const).map((direction) => {
    reader.step(direction);
    return reader.at?.index;
  });
  expect(visited).toEqual([8, 2, 5, 2, 8]);
});

test('the text of a passage that the user has left is dropped', async () => {
  open(1, [5, 8]);
  await rust.last('outline').answer(outline());
  reader.step(1);
  await rust.last('passages').answer([passage(5, 'five')]);
  expect(reader.passage).toBeNull();
  await rust.last('passages').answer([passage(8, 'eight')]);
  expect(reader.passage?.index).toBe(8);
});

test('with no query nothing is pointed out, and every passage can be reached', async () => {
  open(1, [0], '');
  await rust.last('outline').answer(outline({ passage_count: 3 }));
  expect(reader.at).toBeNull();
  reader.step(-1);
  expect(reader.at?.index).toBe(2);
});

test('a document that cannot be opened does not leave the last one on show', async () => {
  open(1);
  await rust.last('outline').answer(outline());
  open(2);
  await rust.last('outline').fail({ code: 'gone', message: 'It was removed.' });
  expect([reader.document, reader.failure?.code]).toEqual([null, 'gone']);
});

test('opening, quoting and collecting take the chosen hit while the last one is still on show', async () => {
  open(1);
  await rust.last('outline').answer(outline());
  open(2, [7]);
  void Promise.all([reader.openFile(), reader.revealFile(), reader.copyQuote(), reader.collect()]);
  const request = { id: { file: 2, document: 2 }, passage: 7, page: null, selection: null };
  expect(reader.document?.id.file).toBe(1);
  expect(['open_file', 'reveal_file', 'quote', 'collect'].map((command) => rust.last(command).args)).toEqual([
    { file: 2 },
    { file: 2 },
    { request },
    { collection: 1, requests: [request] },
  ]);
});

test('back returns along the links that were followed, until another hit is chosen', async () => {
  open(1, [5]);
  await rust.last('outline').answer(outline());
  reader.visit({ file: 2, document: 2 }, null, { from: { index: 7, page: null } });
  await rust.last('outline').answer(outline());
  expect([reader.document?.id.file, reader.back()]).toEqual([2, true]);
  await rust.last('outline').answer(outline());
  expect([reader.document?.id.file, reader.document?.query, reader.at?.index]).toEqual([1, 'lease', 7]);

  reader.visit({ file: 1, document: 1 }, { index: 9, page: null });
  expect([reader.loading, reader.at?.index]).toEqual([false, 9]);
  open(3);
  expect(reader.back()).toBe(false);
});
