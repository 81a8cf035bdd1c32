// One window's running search. Rust decides when each stage is due, and a new search cancels the one before.

import { Channel } from '@tauri-apps/api/core';
import { api } from '../api/commands';
import { toFailure } from '../api/failure';
import type { Failure } from '../api/types/Failure';
import type { Results } from '../api/types/Results';
import type { SearchRequest } from '../api/types/SearchRequest';
import type { Stage } from '../api/types/Stage';
import type { Subject } from '../api/types/Subject';
import { attempt } from './toasts.svelte';

export interface Listener {
  show: (results: Results, stage: Stage) => void;
  fail: (failure: Failure) => void;
}

export class StagedSearch {
  /** Whether more stages may come. */
  running = false;
  #generation = 0;

  /** Gives the listener the stages from `first` on. A search for the like of a subject has only its last. */
  start(request: SearchRequest, subject: Subject | null, first: Stage, listener: Listener): void {
    const generation = ++this.#generation;
    const show = (results: Results, stage: Stage): void => {
      if (generation !== this.#generation) return;
      this.running = stage !== 'final';
      listener.show(results, stage);
    };
    const fail = (error: unknown): void => {
      if (generation !== this.#generation) return;
      this.#generation += 1;
      this.running = false;
      listener.fail(toFailure(error));
    };
    this.running = true;
    if (subject) {
      api.similar(subject, request, generation).then((results) => show(results, 'final'), fail);
    } else {
      const stages = new Channel<[Stage, Results]>(([stage, results]) => show(results, stage));
      api.searchInStages(request, first, generation, stages).catch(fail);
    }
  }

  cancel(): void {
    this.#generation += 1;
    if (this.running) void attempt(api.cancelSearches(this.#generation));
    this.running = false;
  }
}
