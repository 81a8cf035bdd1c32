// The library's values for the filter that is being typed. Tab steps through them, as in a shell, which leaves the
// arrows to the hits.

import { api } from '../api/commands';
import type { Completion } from '../api/types/Completion';
import { Generation } from './generation';
import { LatestQueue } from './latestQueue';
import { navigation } from './navigation.svelte';
import { search } from './search.svelte';
import { toasts } from './toasts.svelte';

class Completions {
  #offers: Completion[] = $state.raw([]);
  /** The query in which they stand, and what follows the caret in it. */
  #query = $state('');
  #after = '';
  /** Which of them is in the box, or -1. */
  at = $state(-1);
  /** The steps that were asked for while the offers on show were another query's. */
  #waitingSteps: number | null = null;
  #generation = new Generation();
  #queue = new LatestQueue();

  offers: Completion[] = $derived(this.#query === search.query && navigation.showsHits ? this.#offers : []);
  /** Where the caret belongs once one is taken. */
  caret: number | undefined = $derived(this.offers[this.at]?.query.length);

  typed(query: string, caret: number): void {
    const [before, after] = [query.slice(0, caret), query.slice(caret)];
    if (!before.includes(':') || /^\S/.test(after)) return this.hide();
    this.#generation.next();
    [this.#query, this.#after, this.at, this.#waitingSteps] = [query, after.trimStart(), -1, 0];
    this.#generation.ask(
      this.#queue,
      () => api.completions(before),
      (offers) => {
        const steps = this.#waitingSteps;
        [this.#offers, this.#waitingSteps] = [offers, null];
        if (steps) this.take(Math.min(steps, offers.length) - 1);
      },
      (failure) => {
        this.hide();
        toasts.fail(failure);
      },
    );
  }

  /** Says whether there was one to step to. Past either end, Tab moves the focus as usual. */
  step(direction: 1 | -1): boolean {
    if (this.#waitingSteps === null) return this.take(this.at + direction);
    if (direction === 1) this.#waitingSteps += 1;
    return direction === 1;
  }

  take(at: number): boolean {
    const offer = this.offers[at];
    if (!offer) return false;
    [this.#query, this.at] = [offer.query + this.#after, at];
    navigation.edit({ query: this.#query });
    return true;
  }

  hide(): void {
    this.#generation.next();
    [this.#offers, this.at, this.#waitingSteps] = [[], -1, null];
  }
}

export const completions = new Completions();
