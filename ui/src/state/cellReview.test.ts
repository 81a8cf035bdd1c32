import { beforeEach, expect, test, vi } from 'vitest';
import type { Cell } from '../api/types/Cell';
import { Rust } from '../testing/rust';
import { cell, giveOrder, giveRows, rowId, TABLE } from '../testing/tables';
import { CellReview } from './cellReview.svelte';
import { OpenTable } from './openTable.svelte';

const NO_WORK = { decision: null, note: null };

let rust: Rust;
let review: CellReview;

/** Three rows with these cells. The first of them is selected. */
async function open(cells?: Cell[]): Promise<void> {
  review.table.refresh();
  await giveOrder(rust, [1, 2, 3]);
  await giveRows(rust, cells);
  review.move(1, 0);
  await settle();
}

function settle(): Promise<unknown> {
  return vi.advanceTimersByTimeAsync(0);
}

function place(): (number | undefined)[] {
  return [review.at?.row.file, review.at?.column];
}

beforeEach(() => {
  rust = new Rust();
  review = new CellReview(new OpenTable(TABLE));
});

test('the keys start at the first cell, stop at the edges, and go on from where they were', async () => {
  await open();
  expect(place()).toEqual([1, 10]);
  review.move(Infinity, Infinity);
  review.move(1, 1);
  expect(place()).toEqual([3, 20]);
  review.select(null);
  review.move(-1, 0);
  expect(place()).toEqual([3, 20]);
});

test('decisions lead down each column, and end at the last cell', async () => {
  await open();
  const visited = [...Array(6)].map(() => {
    review.confirm();
    return place().join(':');
  });
  expect(visited).toEqual(['2:10', '3:10', '1:20', '2:20', '3:20', '3:20']);
});

test('quick decisions reach Rust in their order, and are undone from the last, each at its cell', async () => {
  await open();
  review.confirm();
  review.markAbsent();
  await settle();
  expect([place(), rust.calls('edit_cell').length]).toEqual([[3, 10], 1]);
  expect(rust.last('edit_cell').args).toEqual({
    cell: { row: rowId(1), column: 10 },
    edit: { kind: 'confirm', passage: 1, answer: '1', sentence: 'Passage 1.' },
  });
  await rust.last('edit_cell').answer(NO_WORK);

  void review.undo();
  const work = { decision: null, note: 'Ask Tom' };
  await rust.last('edit_cell').answer(work);
  expect(rust.last('edit_cell').args).toEqual({ cell: { row: rowId(2), column: 10 }, edit: { kind: 'restore', work } });
  await rust.last('edit_cell').answer(NO_WORK);
  expect([place(), review.undoable.length]).toEqual([[2, 10], 1]);
});

test('candidates go round, and nothing is stored until one is confirmed', async () => {
  await open();
  void review.stepCandidate(1);
  await rust.last('cell_candidates').answer([cell(1), cell(7), cell(4)]);
  const shown = [review.shown?.answer];
  for (const direction of [1, 1, -1] as const) {
    await review.stepCandidate(direction);
    shown.push(review.shown?.answer);
  }
  expect([shown, rust.calls('edit_cell')]).toEqual([['7', '4', '1', '4'], []]);
  review.confirm();
  await settle();
  expect(rust.last('edit_cell').args.edit).toMatchObject({ kind: 'confirm', passage: 4 });
});

test('candidates that come late do not go to another cell', async () => {
  await open();
  void review.stepCandidate(1);
  review.move(1, 0);
  await rust.last('cell_candidates').answer([cell(1), cell(7)]);
  expect([review.candidate, review.candidates, review.awaitsCandidates]).toEqual([null, null, false]);
});

test('what is not found cannot be confirmed unseen, and its nearest passage is one step away', async () => {
  await open([cell(5, { state: 'not-found', answer: null }), cell(2)]);
  review.confirm();
  await settle();
  expect([place(), rust.calls('edit_cell')]).toEqual([[1, 10], []]);
  await review.stepCandidate(1);
  review.confirm();
  await settle();
  expect(rust.last('edit_cell').args.edit).toMatchObject({ kind: 'confirm', passage: 5 });
});

test('after an unsure cell, a decision leads to the next unsure one, once Rust has it', async () => {
  await open();
  void review.nextUnsure();
  await settle();
  await rust.last('next_unsure_cell').answer({ row: rowId(2), column: 20 });
  review.confirm();
  await settle();
  expect(rust.calls('next_unsure_cell')).toHaveLength(1);
  await rust.last('edit_cell').answer(NO_WORK);
  await rust.last('next_unsure_cell').answer({ row: rowId(1), column: 10 });
  expect(place()).toEqual([1, 10]);
});
