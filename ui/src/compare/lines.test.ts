import { expect, test } from 'vitest';
import type { Pair } from '../api/types/Pair';
import { pair } from '../testing/samples';
import { tally, toLines } from './lines';

const same = (count: number): Pair[] => Array.from({ length: count }, () => pair('same'));

function sketch(pairs: Pair[], open: number[] = []): string {
  const lines = toLines(pairs, (start) => open.includes(start));
  return lines.map((line) => (line.kind === 'fold' ? `(${line.index}+${line.count})` : line.index)).join(' ');
}

test('unchanged runs fold, but for one paragraph on either side of a change', () => {
  expect(sketch([...same(4), pair('edited'), ...same(5), pair('added'), ...same(3)])).toBe(
    '(0+3) 3 4 5 (6+3) 9 10 11 (12+2)',
  );
});

test('a fold never hides a single paragraph, nor one that moved', () => {
  expect(sketch([pair('removed'), ...same(3), pair('same', true), pair('edited')])).toBe('0 1 2 3 4 5');
});

test('an opened fold leaves the others folded', () => {
  expect(sketch([...same(3), pair('edited'), ...same(3)], [0])).toBe('0 1 2 3 4 (5+2)');
});

test('equal documents are one fold, and empty ones no line', () => {
  expect([sketch(same(9)), sketch([])]).toEqual(['(0+9)', '']);
});

test('the tally counts each pair once', () => {
  expect(tally([...same(2), pair('same', true), pair('edited', true), pair('added')])).toBe(
    '1 edited, 1 added, 1 moved, 2 same',
  );
});
