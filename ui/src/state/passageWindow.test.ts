import { beforeEach, expect, test } from 'vitest';
import { Rust } from '../testing/rust';
import { passage } from '../testing/samples';
import { PassageWindow } from './passageWindow.svelte';

const TOTAL = 100;
let rust: Rust;
let loaded: PassageWindow;

async function serve(call = rust.last('passages')): Promise<void> {
  const { from, count } = call.args as { from: number; count: number };
  await call.answer(
    Array.from({ length: Math.min(count, TOTAL - from) }, (_, offset) => passage(from + offset, 'text')),
  );
}

const indexes = (): number[] => loaded.passages.map(({ index }) => index);

beforeEach(() => {
  rust = new Rust();
  loaded = new PassageWindow({ file: 1, document: 1 }, 'lease', TOTAL);
});

test('it grows from the middle to both ends with no gap or overlap, and then asks no more', async () => {
  void loaded.reach(50);
  await serve();
  expect(indexes()).toContain(50);
  for (const direction of [-1, 1, -1, 1, -1, 1] as const) {
    void loaded.grow(direction);
    await serve();
  }
  expect(indexes()).toEqual([...Array(TOTAL).keys()]);
  expect(rust.calls('passages')).toHaveLength(5);
});

test('text that was on its way is not joined to another part of the document', async () => {
  void loaded.reach(0);
  await serve();
  void loaded.grow(1);
  const late = rust.last('passages');
  void loaded.reach(90);
  await serve();
  const around = indexes();
  await serve(late);
  expect(around).toContain(90);
  expect(indexes()).toEqual(around);
});
