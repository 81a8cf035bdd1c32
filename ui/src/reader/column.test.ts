import { expect, test } from 'vitest';
import type { PageWord } from '../api/types/PageWord';
import { columnOf, framing, WHOLE_PAGE } from './column';

/** Each line as one word. */
function lines(left: number, width: number, count: number, from: number = 0): PageWord[] {
  const plain = { text: 'line', passage: false, word: false, meaning: false, collected: false };
  return Array.from({ length: count }, (_, at) => ({ ...plain, left, width, top: (from + at) / 64, height: 1 / 80 }));
}

const at = (left: number, line: number): Parameters<typeof columnOf>[1] => ({
  left,
  width: 0.02,
  top: line / 64,
  height: 1 / 80,
});

test('a word of a paper has its column, unless it stands in the abstract across them', () => {
  const page = [...lines(0.125, 0.75, 6), ...lines(0.125, 0.25, 40, 10), ...lines(0.5, 0.375, 40, 10)];
  expect(columnOf(page, at(0.6, 20))).toEqual({ left: 0.5, right: 0.875, lineHeight: expect.closeTo(1 / 80, 5) });
  expect(columnOf(page, at(0.6, 2))).toBeNull();
});

test('a list on a page of one column is no column', () => {
  expect(columnOf([...lines(0.1, 0.8, 20), ...lines(0.1, 0.3, 10, 22)], at(0.2, 27))).toBeNull();
});

test('a column fills a narrow pane, a wider one shows both, and a page that is large enough stays whole', () => {
  const column = { left: 0.52, right: 0.88, lineHeight: 1 / 80 };
  expect(framing(column, { width: 400, height: 520 }, 432)).toEqual({ zoom: 2.6, middle: 0.7 });
  expect(framing(column, { width: 740, height: 1000 }, 772)).toEqual({ zoom: 1.3, middle: 0.5 });
  expect(framing(column, { width: 1000, height: 1300 }, 1400)).toBe(WHOLE_PAGE);
});
