import { toFailure } from '../api/failure';
import type { Failure } from '../api/types/Failure';
import type { LatestQueue } from './latestQueue';

/** A generation counter: it lets an answer or a failure through only in the generation that asked for it. */
export class Generation {
  #number = 0;

  get number(): number {
    return this.#number;
  }

  /** Calls off all that was asked so far. */
  next(): void {
    this.#number += 1;
  }

  ask<Answer>(
    queue: LatestQueue,
    call: () => Promise<Answer>,
    show: (answer: Answer) => void,
    fail: (failure: Failure) => void,
  ): void {
    const asked = this.#number;
    queue.run(async () => {
      if (asked !== this.#number) return;
      try {
        const answer = await call();
        if (asked === this.#number) show(answer);
      } catch (error) {
        if (asked === this.#number) fail(toFailure(error));
      }
    });
  }
}
