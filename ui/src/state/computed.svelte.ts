import { toFailure } from '../api/failure';
import type { Failure } from '../api/types/Failure';
import { Lane } from './lane';
import { library } from './library.svelte';

/** A value that takes Rust a while, and so is not fetched again whenever the library changes. */
export class Computed<Value> {
  value: Value | null = $state.raw(null);
  failure: Failure | null = $state.raw(null);
  busy = $state(false);
  #revision: string | null = $state(null);
  #turn = 0;
  #lane = new Lane();

  /** Whether the library has changed since the value was asked for. */
  get outdated(): boolean {
    return this.#revision !== library.revision;
  }

  /** The last value stays on show meanwhile. */
  run(compute: () => Promise<Value>): void {
    const turn = ++this.#turn;
    this.busy = true;
    this.failure = null;
    this.#revision = library.revision;
    this.#lane.run(async () => {
      if (turn !== this.#turn) return;
      try {
        const value = await compute();
        if (turn === this.#turn) this.value = value;
      } catch (error) {
        if (turn === this.#turn) this.failure = toFailure(error);
      }
      if (turn === this.#turn) this.busy = false;
    });
  }

  /** Runs only if there is no good value, on show or on its way. */
  ensure(compute: () => Promise<Value>): void {
    if (!this.busy && (this.outdated || this.failure)) this.run(compute);
  }

  forget(): void {
    this.#turn += 1;
    this.value = this.failure = this.#revision = null;
    this.busy = false;
  }
}
