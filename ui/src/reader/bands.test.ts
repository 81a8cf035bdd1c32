import { expect, test } from 'vitest';
import type { PageWord } from '../api/types/PageWord';
import { bands, landmark } from './bands';

function word(left: number, top: number, rest: Partial<PageWord> = {}): PageWord {
  return { text: 'word ', left, top, width: 9, height: 2, passage: true, word: false, meaning: false, ...rest };
}

test('a line is one stroke, in either direction of writing', () => {
  const line = [word(0, 0), word(10, 0), word(20, 0)];
  const stroke = { left: 0, top: 0, width: 29, height: 2 };
  expect(bands(line, 'passage')).toEqual([stroke]);
  expect(bands(line.reverse(), 'passage')).toEqual([stroke]);
});

test('a stroke ends at a line end, a wide gap and an unmarked word', () => {
  expect(bands([word(0, 0), word(0, 3)], 'passage')).toHaveLength(2);
  expect(bands([word(0, 0), word(50, 0)], 'passage')).toHaveLength(2);
  expect(bands([word(0, 0), word(9, 0, { passage: false, width: 1 }), word(10, 0)], 'passage')).toHaveLength(2);
});

test('the view goes to the meaning before a word, and never to a word outside the passage', () => {
  const [outside, first, exact, meant] = [
    word(0, 0, { passage: false, word: true }),
    word(1, 0),
    word(2, 0, { word: true }),
    word(3, 0, { meaning: true }),
  ];
  expect(landmark([outside, first, exact, meant])).toBe(meant);
  expect(landmark([outside, first, exact])).toBe(exact);
  expect(landmark([outside, first])).toBe(first);
});
