// Two documents side by side, and the change that the user is at.

import { api } from '../api/commands';
import type { Comparison } from '../api/types/Comparison';
import type { ComparisonFormat } from '../api/types/ComparisonFormat';
import type { Pair } from '../api/types/Pair';
import { isChange, toLines, type Line } from '../compare/lines';
import type { Named } from '../search/subjects';
import { Computed } from './computed.svelte';
import { navigation } from './navigation.svelte';
import { attempt } from './toasts.svelte';

export type Side = 'a' | 'b';

/** The side that the user is choosing a document for, and what it is to be set against. */
export interface Choice {
  side: Side;
  other: Named | null;
}

export class Comparing {
  a: Named | null = $state.raw(null);
  b: Named | null = $state.raw(null);
  choice: Choice | null = $state.raw(null);
  comparison = new Computed<Comparison>();
  showsAll = $state(false);
  /** The first pairs of the folds that the user has opened. */
  unfolded: number[] = $state.raw([]);
  /** The pair that the user has stepped to. Each step is a new object, so that a lone change can be reached again. */
  at: { index: number } | null = $state.raw(null);

  pairs: Pair[] = $derived(this.comparison.value?.pairs ?? []);
  lines: Line[] = $derived(toLines(this.pairs, (start) => this.showsAll || this.unfolded.includes(start)));
  /** The indices of the pairs that differ. */
  changes: number[] = $derived(this.pairs.flatMap((pair, index) => (isChange(pair) ? [index] : [])));

  show(a: Named | null, b: Named | null): void {
    this.forget();
    this.a = a;
    this.b = b;
    navigation.go('compare');
    if (a && b) this.comparison.run(() => api.compare(a.subject, b.subject));
  }

  choose(side: Side, other: Named | null): void {
    this.choice = { side, other };
  }

  chosen(document: Named): void {
    if (this.choice?.side === 'a') this.show(document, this.choice.other);
    else if (this.choice) this.show(this.choice.other, document);
  }

  async export(format: ComparisonFormat): Promise<void> {
    const { a, b } = this;
    if (a && b) await attempt(api.exportComparison(a.subject, b.subject, format), 'Comparison exported');
  }

  unfold(start: number): void {
    this.unfolded = [...this.unfolded, start];
  }

  /** Goes round at either end. */
  step(direction: 1 | -1): void {
    const from = this.at ? this.changes.indexOf(this.at.index) : Math.min(-direction, 0);
    const index = this.changes.at((from + direction) % this.changes.length);
    if (index !== undefined) this.at = { index };
  }

  forget(): void {
    this.comparison.forget();
    this.a = this.b = this.choice = this.at = null;
    this.unfolded = [];
  }
}

export const comparing = new Comparing();
