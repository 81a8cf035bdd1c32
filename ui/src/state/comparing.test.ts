import { beforeEach, expect, test } from 'vitest';
import type { Comparison } from '../api/types/Comparison';
import type { Pair } from '../api/types/Pair';
import { ofFile } from '../search/subjects';
import { Rust } from '../testing/rust';
import { pair } from '../testing/samples';
import { Comparing } from './comparing.svelte';

let rust: Rust;
let comparing: Comparing;

const [A, B] = [ofFile('/a.txt'), ofFile('/b.txt')];
const comparison = (pairs: Pair[]): Comparison => ({ a_title: 'A', b_title: 'B', pairs, notice: null });

beforeEach(() => {
  rust = new Rust();
  comparing = new Comparing();
});

test('a chosen document takes its side, and nothing is compared until there are two', () => {
  comparing.choose('b', null);
  comparing.chosen(B);
  expect([comparing.choice, rust.calls('compare')]).toEqual([null, []]);
  comparing.choose('a', comparing.b);
  comparing.chosen(A);
  expect(rust.last('compare').args).toEqual({ a: A.subject, b: B.subject });
});

test('steps visit only the changes, and go round', async () => {
  comparing.show(A, B);
  await rust
    .last('compare')
    .answer(comparison([pair('same'), pair('edited'), pair('same'), pair('added'), pair('same', true)]));
  const visited = ([-1, 1, 1, -1, -1] as const).map((direction) => {
    comparing.step(direction);
    return comparing.at?.index;
  });
  expect(visited).toEqual([4, 1, 3, 1, 4]);
});

test('a slow comparison is not shown under the names of the next', async () => {
  comparing.show(A, B);
  comparing.show(B, A);
  await rust.last('compare').answer(comparison([pair('added')]));
  expect([comparing.pairs, comparing.comparison.busy]).toEqual([[], true]);
  await rust.last('compare').answer(comparison([pair('removed')]));
  expect([comparing.pairs, comparing.comparison.busy]).toEqual([[pair('removed')], false]);
});
