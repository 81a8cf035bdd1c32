// A comparison as the lines of a list, with long unchanged runs folded.

import type { Pair } from '../api/types/Pair';
import { number } from '../text/format';

/** `index` is that of the pair, or of the first pair that the fold hides. */
export type Line = { index: number } & ({ kind: 'pair'; pair: Pair } | { kind: 'fold'; count: number });

/** The unchanged paragraphs that stay on either side of a change. */
const CONTEXT = 1;
/** A fold is as tall as one short paragraph. */
const SHORTEST_FOLD = 2;

export function isChange({ change, moved }: Pair): boolean {
  return change !== 'same' || moved;
}

export function toLines(pairs: Pair[], isOpen: (start: number) => boolean): Line[] {
  const lines: Line[] = [];
  let shown = 0;
  const showUpTo = (end: number): void => {
    for (const pair of pairs.slice(shown, end)) lines.push({ kind: 'pair', index: shown++, pair });
  };
  const foldBetween = (start: number, end: number): void => {
    if (end - start < SHORTEST_FOLD || isOpen(start)) return;
    showUpTo(start);
    lines.push({ kind: 'fold', index: start, count: end - start });
    shown = end;
  };

  let quietFrom = 0;
  pairs.forEach((pair, index) => {
    if (!isChange(pair)) return;
    foldBetween(quietFrom, index - CONTEXT);
    quietFrom = index + 1 + CONTEXT;
  });
  foldBetween(quietFrom, pairs.length);
  showUpTo(pairs.length);
  return lines;
}

/** Such as "3 edited, 1 added". */
export function tally(pairs: Pair[]): string {
  const counts = { edited: 0, added: 0, removed: 0, moved: 0, same: 0 };
  for (const { change, moved } of pairs) counts[change === 'same' && moved ? 'moved' : change] += 1;
  return Object.entries(counts)
    .filter(([, count]) => count > 0)
    .map(([kind, count]) => `${number(count)} ${kind}`)
    .join(', ');
}
