// The query of the small window, and its hits.

import { api } from '../api/commands';
import { toFailure } from '../api/failure';
import type { Hit } from '../api/types/Hit';
import type { SearchRequest } from '../api/types/SearchRequest';
import { NO_FILTERS } from '../search/filters';
import { updatedInPlace } from '../search/rows';
import { settings } from './settings.svelte';
import { StagedSearch } from './stagedSearch';

const MOST_HITS = 8;

export class Quick {
  query = $state('');
  /** Null until a query has been answered. */
  hits: Hit[] | null = $state.raw(null);
  at = $state(0);
  /** Why a search or an action failed. */
  failure = $state('');

  #search = new StagedSearch();
  /** While the hits on show are another query's: what the user has asked to be done with the new ones. */
  #whenAnswered: (() => void)[] | null = null;

  ask(query: string): void {
    this.query = query;
    this.failure = '';
    if (!query.trim()) {
      this.hits = this.#whenAnswered = null;
      return this.#search.cancel();
    }
    this.#whenAnswered = [];
    const request: SearchRequest = {
      query,
      filters: NO_FILTERS,
      mode: 'hybrid',
      typing: /\S$/.test(query),
      limit: MOST_HITS,
      threads: true,
      rerank: settings.rerank,
      explain: true,
    };
    this.#search.start(request, null, 'words', {
      show: ({ results }, stage) => {
        // A key that was pressed ahead of the hits is meant for the blend's.
        if (stage !== 'words' || !this.#whenAnswered?.length) this.#show(results);
      },
      fail: ({ message }) => {
        if (this.#whenAnswered) this.hits = this.#whenAnswered = null;
        this.failure = message;
      },
    });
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
}

export const quick = new Quick();
