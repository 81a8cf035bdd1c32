import type { Failure } from '../api/types/Failure';
import { LatestQueue } from './latestQueue';
import { library } from './library.svelte';
import { Generation } from './generation';

/** A value that takes Rust a while, and so is not fetched again whenever the library changes. */
export class Computed<Value> {
  value: Value | null = $state.raw(null);
  failure: Failure | null = $state.raw(null);
  busy = $state(false);
  #revision: string | null = $state(null);
  #generation = new Generation();
  #queue = new LatestQueue();

  /** Whether the library has changed since the value was asked for. */
  get outdated(): boolean {
    return this.#revision !== library.revision;
  }

  /** The last value stays on show meanwhile. */
  run(compute: () => Promise<Value>): void {
    this.#generation.next();
    this.busy = true;
    this.failure = null;
    this.#revision = library.revision;
    this.#generation.ask(
      this.#queue,
      compute,
      (value) => {
        this.value = value;
        this.busy = false;
      },
      (failure) => {
        this.failure = failure;
        this.busy = false;
      },
    );
  }

  /** Runs only if there is no good value, on show or on its way. */
  ensure(compute: () => Promise<Value>): void {
    if (!this.busy && (this.outdated || this.failure)) this.run(compute);
  }

  forget(): void {
    this.#generation.next();
    this.value = this.failure = this.#revision = null;
    this.busy = false;
  }
}
