// Getting and choosing models.

import { api } from '../api/commands';
import { toFailure } from '../api/failure';
import type { Failure } from '../api/types/Failure';
import type { ModelChoice } from '../api/types/ModelChoice';
import type { ProfileOverrides } from '../api/types/ProfileOverrides';
import { Remote } from './remote.svelte';

const NO_OVERRIDES: ProfileOverrides = { pooling: null, query_prefix: null, document_prefix: null, token_limit: null };

class Models {
  choices = new Remote(api.models);
  /** Whether a model is being fetched or imported. Only a part of that shows as a download. */
  busy = $state(false);
  /** Why the last step failed. It is shown beside the ways out, not as a toast. */
  failure: Failure | null = $state.raw(null);

  /** The reranker, if it has yet to be downloaded. */
  async missingReranker(): Promise<ModelChoice | null> {
    this.failure = null;
    const reranker = (await api.models()).find((choice) => choice.reranker);
    return reranker && !reranker.installed ? reranker : null;
  }

  /** Downloads the model that the library already names. */
  fetch(): Promise<boolean> {
    return this.#step(api.fetchModel());
  }

  use(name: string, overrides: ProfileOverrides = NO_OVERRIDES): Promise<boolean> {
    return this.#step(api.useModel(name, overrides));
  }

  pick(): Promise<boolean> {
    return this.#step(api.pickModel());
  }

  get(name: string): Promise<boolean> {
    return this.#step(api.getModel(name));
  }

  remove(name: string): Promise<boolean> {
    return this.#step(api.removeModel(name));
  }

  cancelSwitch(): Promise<boolean> {
    return this.#step(api.cancelSwitch());
  }

  async #step(call: Promise<void>): Promise<boolean> {
    this.busy = true;
    this.failure = null;
    try {
      await call;
      return true;
    } catch (error) {
      this.failure = toFailure(error);
      return false;
    } finally {
      this.busy = false;
      this.choices.load();
    }
  }
}

export const models = new Models();
