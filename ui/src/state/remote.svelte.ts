import { toFailure } from '../api/failure';
import type { Failure } from '../api/types/Failure';
import { LatestQueue } from './latestQueue';

/** A value that Rust holds. The last one stays on show while the next is fetched. */
export class Remote<Value> {
  value: Value | null = $state.raw(null);
  failure: Failure | null = $state.raw(null);
  #fetch: () => Promise<Value>;
  #queue = new LatestQueue();
  #edits = 0;

  constructor(fetch: () => Promise<Value>) {
    this.#fetch = fetch;
  }

  /** Shows a change before Rust has made it. Earlier loads would undo it and are dropped, so load again afterwards. */
  edit(change: (value: NonNullable<Value>) => Value): void {
    this.#edits += 1;
    this.value &&= change(this.value);
  }

  load(): void {
    const edits = this.#edits;
    this.#queue.run(async () => {
      try {
        const value = await this.#fetch();
        if (edits === this.#edits) this.value = value;
        this.failure = null;
      } catch (error) {
        this.failure = toFailure(error);
      }
    });
  }
}
