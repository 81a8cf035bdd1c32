// The query of the small window, and its hits: by words alone if the model is slow, then the blend, and the final
// order once typing rests.

import { api } from '../api/commands';
import { toFailure } from '../api/failure';
import type { Hit } from '../api/types/Hit';
import type { SearchRequest } from '../api/types/SearchRequest';
import { NO_FILTERS } from '../search/filters';
import { updatedInPlace } from '../search/rows';
import { Generation } from './generation';
import { LatestQueue } from './latestQueue';
import { REST_MS, WORDS_MS } from './search.svelte';
import { settings } from './settings.svelte';

const MOST_HITS = 8;

export class Quick {
  query = $state('');
  /** Null until a query has been answered. */
  hits: Hit[] | null = $state.raw(null);
  at = $state(0);
  /** Why a search or an action failed. */
  failure = $state('');

  #generation = new Generation();
  #blending = new LatestQueue();
  #byWords = new LatestQueue();
  #refining = new LatestQueue();
  #nextStage: ReturnType<typeof setTimeout> | undefined;
  /** While the hits on show are another query's: what the user has asked to be done with the new ones. */
  #whenAnswered: (() => void)[] | null = null;

  ask(query: string): void {
    this.query = query;
    this.failure = '';
    this.#generation.next();
    clearTimeout(this.#nextStage);
    this.#whenAnswered = query.trim() ? [] : null;
    if (!query.trim()) {
      this.hits = null;
      return;
    }
    this.#search(this.#blending, {}, (hits) => {
      clearTimeout(this.#nextStage);
      this.#show(hits);
      this.#nextStage = setTimeout(() => this.#refine(), REST_MS);
    });
    this.#nextStage = setTimeout(() => this.#wordsMeanwhile(), WORDS_MS);
  }

  move(step: number): void {
    this.#answered(() => (this.at = Math.max(0, Math.min(this.at + step, (this.hits?.length ?? 0) - 1))));
  }

  openFile(): void {
    this.#answered(() => {
      const hit = this.hits?.[this.at];
      if (hit) this.#attempt(api.openFile(hit.id.file).then(api.hideQuick));
    });
  }

  showInMain(): void {
    this.#answered(() => {
      const hit = this.hits?.[this.at];
      this.#attempt(api.showInMain(hit ? [hit.id, hit.passages[0]?.index ?? 0] : null));
    });
  }

  hide(): void {
    this.#whenAnswered &&= [];
    this.#attempt(api.hideQuick());
  }

  #answered(act: () => void): void {
    if (this.#whenAnswered) this.#whenAnswered.push(act);
    else act();
  }

  #attempt(call: Promise<void>): void {
    call.catch((error) => (this.failure = toFailure(error).message));
  }

  /** The blend keeps the user waiting while the model loads. One who has already pressed a key for it goes on waiting. */
  #wordsMeanwhile(): void {
    this.#search(this.#byWords, { mode: 'words' }, (hits) => {
      if (this.#whenAnswered?.length === 0 && hits.length) this.#show(hits);
    });
  }

  #refine(): void {
    this.#search(this.#refining, { explain: true, rerank_if_able: settings.reranks }, (hits) => this.#show(hits));
  }

  /** A query's first hits replace the list. Later ones leave its order once the user has moved into it. */
  #show(hits: Hit[]): void {
    const waiting = this.#whenAnswered;
    if (!waiting) {
      this.hits = this.at > 0 && this.hits ? updatedInPlace(this.hits, hits) : hits;
      return;
    }
    this.hits = hits;
    this.at = 0;
    this.#whenAnswered = null;
    waiting.forEach((act) => act());
  }

  #search(queue: LatestQueue, stage: Partial<SearchRequest>, show: (hits: Hit[]) => void): void {
    const { query } = this;
    const plain = { query, filters: NO_FILTERS, limit: MOST_HITS, threads: true, rerank: false, explain: false };
    this.#generation.ask(
      queue,
      () => api.search({ ...plain, mode: 'hybrid', typing: /\S$/.test(query), ...stage }, null),
      ({ results }) => show(results),
      ({ message }) => {
        if (this.#whenAnswered) this.hits = this.#whenAnswered = null;
        this.failure = message;
      },
    );
  }
}

export const quick = new Quick();
