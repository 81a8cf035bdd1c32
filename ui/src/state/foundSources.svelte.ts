// The Zotero folder and the Obsidian vaults that could be added.

import { api } from '../api/commands';
import type { FoundSource } from '../api/types/FoundSource';
import { Remote } from './remote.svelte';
import { attempt } from './toasts.svelte';

class FoundSources extends Remote<FoundSource[]> {
  async add({ path }: FoundSource): Promise<void> {
    await attempt(api.addFoundSource(path));
    this.load();
  }

  async decline({ path }: FoundSource): Promise<void> {
    await attempt(api.declineSource(path));
    this.load();
  }
}

export const foundSources = new FoundSources(api.foundSources);
