import { beforeEach, expect, test } from 'vitest';
import type { DocumentRef } from '../api/types/DocumentRef';
import { Rust } from '../testing/rust';
import { Browsing } from './browsing.svelte';

let rust: Rust;
let browsing: Browsing;

const ids = (...files: number[]): DocumentRef[] => files.map((file) => ({ file, document: file }));

beforeEach(() => {
  rust = new Rust();
  browsing = new Browsing();
});

test('Down ahead of a list selects its first document, and not one of a folder that was passed', async () => {
  browsing.open('/a');
  browsing.open('/b');
  browsing.move(1);
  await rust.last('listing').answer(ids(1));
  expect(browsing.ids).toBeNull();
  await rust.last('listing').answer(ids(2, 3));
  expect([rust.last('listing').args.path, browsing.selected]).toEqual(['/b', 'hit-2-2']);
});

test('another order keeps the selected document', async () => {
  browsing.open('/a');
  await rust.last('listing').answer(ids(1, 2, 3));
  browsing.select(0);
  browsing.sortBy('name');
  await rust.last('listing').answer(ids(3, 2, 1));
  expect([browsing.at, browsing.selected]).toEqual([2, 'hit-1-1']);
});

test('a list follows the library until the user is in it, and what has gone is told even then', async () => {
  browsing.open('/a');
  await rust.last('listing').answer(ids(1));
  await rust.last('entries').answer([{ title: 'Lease' }]);
  browsing.select(0);
  browsing.libraryChanged();
  await rust.last('entries').answer([null]);
  await rust.last('listing').answer(ids(2));
  expect([browsing.ids, browsing.outdated, browsing.entries]).toEqual([ids(1), true, { 'hit-1-1': null }]);

  browsing.open('/b');
  await rust.last('listing').answer(ids(3));
  browsing.libraryChanged();
  await rust.last('listing').answer(ids(4, 3));
  expect([browsing.ids, browsing.outdated]).toEqual([ids(4, 3), false]);
});
