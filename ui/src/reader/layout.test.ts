import { expect, test } from 'vitest';
import { carryOver, layOut, PAGE_GAP, pageAt, pagesNear, passageAt, passageTop, type PagePassages } from './layout';

const LETTER = { width: 612, height: 792 };
const BOOK = Array.from({ length: 2000 }, () => LETTER);

test('pages of any shape fit the pane and follow each other', () => {
  const { boxes, width, height } = layOut(
    [
      { width: 100, height: 200 },
      { width: 400, height: 200 },
    ],
    500 + 2 * PAGE_GAP,
    1,
  );
  expect(boxes).toEqual([
    { top: PAGE_GAP, width: 500, height: 1000 },
    { top: 1000 + 2 * PAGE_GAP, width: 500, height: 250 },
  ]);
  expect([width, height]).toEqual([500 + 2 * PAGE_GAP, 1250 + 3 * PAGE_GAP]);
});

test('every page is found at its top, and the one before just above it', () => {
  const layout = layOut(BOOK, 600, 1);
  layout.boxes.forEach(({ top }, index) => {
    expect([pageAt(layout, top - 1), pageAt(layout, top)]).toEqual([Math.max(0, index - 1), index]);
  });
});

test('a long book has only a few pages at a time', () => {
  const layout = layOut(BOOK, 600, 1);
  const near = (top: number): number[] => pagesNear(layout, top, 600).map(({ page }) => page);
  expect(near(layout.boxes[1206]?.top ?? 0)).toEqual([1206, 1207, 1208]);
  expect(near(layout.height - 600).at(-1)).toBe(2000);
});

test('zooming keeps the same spot of the same page', () => {
  const [small, large] = [layOut(BOOK, 600, 1), layOut(BOOK, 600, 2)];
  const middle = ({ boxes }: typeof small): number => (boxes[900]?.top ?? 0) + (boxes[900]?.height ?? 0) / 2;
  expect(carryOver(middle(small), small, large)).toBeCloseTo(middle(large));
});

test('a page with no size does not spoil those after it', () => {
  expect(layOut([{ width: 0, height: 0 }, LETTER], 600, 1).height).toBeGreaterThan(0);
});

test('a passage is found again where it is said to lie, also past a page with no text', () => {
  const layout = layOut(Array(3).fill({ width: 600, height: 800 }), 632, 1);
  const pages: PagePassages = [
    [1, 0, 2],
    [3, 3, 4],
  ];
  const tops = [0, 1, 2, 3, 4].map((index) => passageTop(layout, pages, { index, page: null }));
  expect(tops.map((top) => pageAt(layout, top))).toEqual([0, 0, 0, 2, 2]);
  expect(tops.map((top) => passageAt(layout, pages, top))).toEqual([0, 1, 2, 3, 4]);
});
