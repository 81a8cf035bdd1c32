import { toFailure } from '../api/failure';
import type { Failure } from '../api/types/Failure';
import type { Lane } from './lane';

/** Lets an answer or a failure through only while the turn in which it was asked for lasts. */
export class Turns {
  #turn = 0;

  /** Calls off all that was asked so far. */
  next(): void {
    this.#turn += 1;
  }

  ask<Answer>(
    lane: Lane,
    call: () => Promise<Answer>,
    show: (answer: Answer) => void,
    fail: (failure: Failure) => void,
  ): void {
    const turn = this.#turn;
    lane.run(async () => {
      if (turn !== this.#turn) return;
      try {
        const answer = await call();
        if (turn === this.#turn) show(answer);
      } catch (error) {
        if (turn === this.#turn) fail(toFailure(error));
      }
    });
  }
}
