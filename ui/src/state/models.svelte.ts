// Getting and choosing models.

import { api } from '../api/commands';
import { toFailure } from '../api/failure';
import type { Failure } from '../api/types/Failure';
import type { ModelTask } from '../api/types/ModelTask';
import type { OptionalModel } from '../api/types/OptionalModel';
import type { ProfileOverrides } from '../api/types/ProfileOverrides';
import { library } from './library.svelte';
import { Remote } from './remote.svelte';

const NO_OVERRIDES: ProfileOverrides = { pooling: null, query_prefix: null, document_prefix: null, token_limit: null };

class Models {
  choices = new Remote(api.models);
  /** Whether a model is being fetched or imported. Only a part of that shows as a download. */
  busy = $state(false);
  /** The model that is being timed. */
  measuring: string | null = $state(null);
  /** Why the last step failed. It is shown beside the ways out, not as a toast. */
  failure: Failure | null = $state.raw(null);

  /** Downloads what the library lacks: its model, the reranker or both. */
  fetch(): Promise<boolean> {
    return this.#step(api.fetchModel());
  }

  /** The model for this task that is not here, unless the user has declined it. */
  offerFor(task: ModelTask): OptionalModel | undefined {
    return library.overview?.model.optional.find((model) => model.task === task && !model.declined);
  }

  fetchOptional(task: ModelTask): Promise<boolean> {
    return this.#step(api.fetchOptionalModel(task));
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

  async measure(name: string): Promise<void> {
    this.measuring = name;
    await this.#step(api.measureModel(name));
    this.measuring = null;
  }

  remove(name: string): Promise<boolean> {
    return this.#step(api.removeModel(name));
  }

  decline(name: string): Promise<boolean> {
    return this.#step(api.declineOffer(name));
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
      // Rust sends no overview for a file that came or went in the models' folder.
      await library.load();
      this.busy = false;
      this.choices.load();
    }
  }
}

export const models = new Models();
