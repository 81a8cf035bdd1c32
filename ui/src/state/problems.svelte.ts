// What is not searched, and the ways to mend it.

import { api } from '../api/commands';
import { toFailure } from '../api/failure';
import type { Code } from '../api/types/Code';
import type { Failure } from '../api/types/Failure';
import { Remote } from './remote.svelte';
import { attempt, toasts } from './toasts.svelte';

class Problems {
  unsearched = new Remote(api.unsearched);

  retry(file: number): Promise<void> {
    return this.#mend(api.retry([file]), 'Reading again');
  }

  retryAll(code: Code): Promise<void> {
    return this.#mend(api.retryGroup(code), 'Reading again');
  }

  embedAll(files: number[]): Promise<boolean> {
    return attempt(api.embedAll(files), 'The rest will be searched by meaning too');
  }

  download(file: number): Promise<void> {
    return this.#mend(api.downloadFile(file), 'Downloading');
  }

  downloadAll(): Promise<void> {
    return this.#mend(api.retryGroup('online-only'), 'Downloading');
  }

  include(file: number): Promise<void> {
    return this.#mend(api.include(file), 'Included. Undo this in its source’s options.');
  }

  addTarget(link: number): Promise<void> {
    return this.#mend(api.addLinkTarget(link), 'Added as a source');
  }

  exclude(file: number): Promise<void> {
    return this.#mend(api.exclude(file), 'Left out. Undo this in its source’s options.');
  }

  async reveal(file: number): Promise<void> {
    await attempt(api.revealFile(file));
  }

  /** Gives its failure back, to be shown beside the password. */
  async unlock(file: number, password: string): Promise<Failure | null> {
    try {
      await api.unlock(file, password);
    } catch (error) {
      return toFailure(error);
    }
    toasts.note('Unlocked');
    this.unsearched.load();
    return null;
  }

  lock(files: number[]): Promise<void> {
    return this.#mend(api.lock(files), 'Locked again. The text has left the library.');
  }

  async #mend(call: Promise<void>, note: string): Promise<void> {
    await attempt(call, note);
    this.unsearched.load();
  }
}

export const problems = new Problems();
