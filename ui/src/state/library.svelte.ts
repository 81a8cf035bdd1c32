// The open library, and the work on it.

import { api } from '../api/commands';
import { toFailure } from '../api/failure';
import type { Failure } from '../api/types/Failure';
import type { MissingModel } from '../api/types/MissingModel';
import type { Overview } from '../api/types/Overview';
import type { Source } from '../api/types/Source';
import { describeWork } from '../text/work';
import { Remote } from './remote.svelte';
import { attempt, toasts } from './toasts.svelte';

class Library {
  overview: Overview | null = $state.raw(null);
  /** Why no library is open. */
  failure: Failure | null = $state.raw(null);

  about = new Remote(api.about);
  others = new Remote(api.libraries);

  path: string | null = $derived(this.overview?.library ?? null);
  sources: Source[] = $derived(this.overview?.sources ?? []);
  sourcePaths: string[] = $derived(this.sources.map(({ path }) => path));
  /** False until Rust has answered. */
  empty: boolean = $derived(this.overview?.sources.length === 0);
  missingReranker: MissingModel | undefined = $derived(this.overview?.model.missing.find(({ reranker }) => reranker));
  /** Changes whenever a search might give something else. */
  revision: string = $derived.by(() => {
    const { revision, model } = this.overview ?? {};
    return JSON.stringify([revision, model?.name, model?.missing, this.sources.map((source) => source.offline)]);
  });
  #updates = 0;

  update(overview: Overview): void {
    this.#updates += 1;
    this.overview = overview;
    this.failure = null;
  }

  async load(): Promise<void> {
    const before = this.#updates;
    try {
      const overview = await api.overview();
      // An event that overtook this answer is newer.
      if (before === this.#updates) this.update(overview);
    } catch (error) {
      this.overview = null;
      this.failure = toFailure(error);
    }
  }

  /** With no path, the user picks a file. */
  open(path: string | null = null): Promise<void> {
    return this.#replace(api.openLibrary(path));
  }

  create(): Promise<void> {
    return this.#replace(api.newLibrary());
  }

  rebuild(): Promise<void> {
    return this.#replace(api.rebuildLibrary());
  }

  backUp(): Promise<boolean> {
    return attempt(api.backupLibrary(), 'Backup saved');
  }

  /** The faults that were found, or null if the check itself failed. */
  async check(): Promise<string[] | null> {
    try {
      return await api.checkLibrary();
    } catch (error) {
      toasts.fail(error);
      return null;
    }
  }

  copyDiagnostics(): Promise<boolean> {
    return attempt(api.copyText(this.about.value?.diagnostics ?? ''), 'Diagnostics copied');
  }

  add(kind: 'folders' | 'files'): Promise<boolean> {
    return attempt(api.pickSources(kind === 'folders'));
  }

  /** The user's work on a source's documents, in words. Empty where there is none, or the source has gone. */
  workIn(source: number): Promise<string> {
    return api.workInSource(source).then(describeWork, () => '');
  }

  remove(source: Source, withWork: boolean): Promise<boolean> {
    const removal = api.removeSource(source.id, withWork).then((work) => {
      const described = describeWork(work);
      toasts.note(described ? `Source removed. ${withWork ? 'Deleted' : 'Kept'} ${described}.` : 'Source removed');
    });
    return attempt(removal);
  }

  relocate(source: Source): Promise<boolean> {
    return attempt(api.relocateSource(source.id));
  }

  setExclusions(source: Source, patterns: string[]): Promise<boolean> {
    return attempt(api.setExclusions(source.id, patterns), 'Exclusions saved');
  }

  sync(): Promise<boolean> {
    return attempt(api.syncNow());
  }

  pause(): Promise<boolean> {
    return attempt(api.pause());
  }

  resume(): Promise<boolean> {
    return attempt(api.resume());
  }

  async #replace(call: Promise<void>): Promise<void> {
    await attempt(call);
    await this.load();
  }
}

export const library = new Library();
