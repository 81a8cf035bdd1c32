import { beforeEach, expect, test } from 'vitest';
import { Rust } from '../testing/rust';
import { giveOrder, giveRows, rowId, TABLE } from '../testing/tables';
import { OpenTable, SPARE_ROWS } from './openTable.svelte';

let rust: Rust;
let table: OpenTable;

async function open(files: number[]): Promise<void> {
  table.refresh();
  await giveOrder(rust, files);
  await giveRows(rust);
}

function shownFiles(): number[] | undefined {
  return table.ids?.map(({ file }) => file);
}

beforeEach(() => {
  rust = new Rust();
  table = new OpenTable(TABLE);
});

test('of a thousand rows only those near the view are held, and those in it are asked for first', async () => {
  await open([...Array(1000).keys()]);
  table.hold(rowId(3));
  table.scrolledTo(500, 10);
  const asked = await giveRows(rust);
  expect(asked.slice(0, 3)).toEqual([500, 501, 502]);
  expect(asked).toContain(3);
  expect(Object.keys(table.rows)).toHaveLength(10 + 2 * SPARE_ROWS + 1);

  const calls = rust.calls('table_rows').length;
  table.scrolledTo(503, 10);
  expect(rust.calls('table_rows')).toHaveLength(calls);
});

test('rows neither move nor leave while the user is in one, unless the user asks for it', async () => {
  await open([1, 2, 3]);
  table.hold(rowId(2));
  table.refresh();
  await giveOrder(rust, [3, 1]);
  expect([shownFiles(), table.outdated]).toEqual([[1, 2, 3], true]);

  table.sortBy({ column: 10, by: 'text', descending: true });
  await giveOrder(rust, [3, 2, 1]);
  expect([shownFiles(), table.outdated]).toEqual([[3, 2, 1], false]);
});

test('an order that was held back is taken when the user leaves the rows', async () => {
  await open([1, 2]);
  table.hold(rowId(2));
  table.refresh();
  await giveOrder(rust, [1, 2, 3]);
  table.hold(null);
  await giveOrder(rust, [1, 2, 3]);
  expect([shownFiles(), table.outdated]).toEqual([[1, 2, 3], false]);
});

test('the rows of a filter that was typed past are never shown', async () => {
  await open([1, 2, 3]);
  table.filter(10, { text: 'new' });
  table.filter(10, { text: 'new york' });
  await giveOrder(rust, [1, 2]);
  expect(shownFiles()).toEqual([1, 2, 3]);
  expect(rust.last('table_order').args.order).toMatchObject({ filters: [{ column: 10, text: 'new york' }] });
  await giveOrder(rust, [2]);
  expect(shownFiles()).toEqual([2]);
});

test('a failure leaves the rows on show, and ends with the next answer', async () => {
  await open([1]);
  table.refresh();
  await rust.last('table_rows').fail({ code: 'internal', message: 'The disk is full.' });
  expect([table.failure?.message, Object.keys(table.rows)]).toEqual(['The disk is full.', ['1']]);
  table.refresh();
  await giveRows(rust);
  expect(table.failure).toBeNull();
});
