import { api } from '../api/commands';
import type { Results } from '../api/types/Results';
import type { SearchRequest } from '../api/types/SearchRequest';
import { NO_FILTERS } from '../search/filters';
import { ofDocument, ofFile, type Named } from '../search/subjects';
import { nameOf } from '../text/paths';
import { Remote } from './remote.svelte';
import { toasts } from './toasts.svelte';

/** As many as a dialog shows in the smallest window. */
const MOST_CANDIDATES = 6;

/** The documents on offer for one side of a comparison: those like the other side, until the user types. */
export class Candidates {
  query = $state('');
  found = new Remote(() => this.#fetch());
  #other: Named | null;

  constructor(other: Named | null) {
    this.#other = other;
    this.found.load();
  }

  type(query: string): void {
    this.query = query;
    this.found.load();
  }

  /** The best hit of what has been typed, whether or not that has come yet. */
  async first(): Promise<Named | null> {
    try {
      const [hit] = (await this.#fetch()).results;
      return hit ? ofDocument(hit.id, nameOf(hit)) : null;
    } catch (error) {
      toasts.fail(error);
      return null;
    }
  }

  /** Null if the user cancels. */
  async pickFile(): Promise<Named | null> {
    try {
      const path = await api.pickDocument();
      return path === null ? null : ofFile(path);
    } catch (error) {
      toasts.fail(error);
      return null;
    }
  }

  #fetch(): Promise<Results> {
    const { query } = this;
    const request: SearchRequest = {
      query,
      filters: NO_FILTERS,
      mode: 'hybrid',
      typing: true,
      limit: MOST_CANDIDATES,
      rerank: 'off',
      explain: false,
    };
    return this.#other && !query.trim() ? api.similar(this.#other.subject, request, null) : api.search(request);
  }
}
