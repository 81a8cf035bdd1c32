import { toFailure } from '../api/failure';
import type { Failure } from '../api/types/Failure';
import { LatestQueue } from './latestQueue';

/** A value that Rust holds. The last one stays on show while the next is fetched. */
export class Remote<Value> {
  value: Value | null = $state.raw(null);
  failure: Failure | null = $state.raw(null);
  #fetch: () => Promise<Value>;
  #queue = new LatestQueue();

  constructor(fetch: () => Promise<Value>) {
    this.#fetch = fetch;
  }

  load(): void {
    this.#queue.run(async () => {
      try {
        this.value = await this.#fetch();
        this.failure = null;
      } catch (error) {
        this.failure = toFailure(error);
      }
    });
  }
}
