import { api } from '../api/commands';
import type { Hit } from '../api/types/Hit';
import type { SearchRequest } from '../api/types/SearchRequest';
import type { Subject } from '../api/types/Subject';
import { hitKey, type Whole } from '../search/rows';
import { attempt } from './toasts.svelte';

/** More rows than anyone steps through, and still drawn in a moment. */
export const MOST_PASSAGES = 1000;

/** All the passages of the hits that the user has unfolded. A search itself gives only the best few. */
export class WholeHits {
  byKey: Record<string, Whole> = $state.raw({});
  #question = 0;

  fetch(hit: Hit, subject: Subject | null, request: SearchRequest): void {
    const [key, question] = [hitKey(hit), this.#question];
    this.#set(key, { passages: null, shown: false });
    const call = api.passagesIn(hit.id, subject, { ...request, passages: MOST_PASSAGES });
    void attempt(call.then((passages) => void (question === this.#question && this.#set(key, { passages }))));
  }

  show(hit: Hit): void {
    this.#set(hitKey(hit), { shown: true });
  }

  forget(): void {
    this.#question += 1;
    this.byKey = {};
  }

  #set(key: string, change: Partial<Whole>): void {
    this.byKey = { ...this.byKey, [key]: { passages: null, shown: false, ...this.byKey[key], ...change } };
  }
}
