// The library's settings, and the theme that follows from them.

import { api } from '../api/commands';
import type { Rerank } from '../api/types/Rerank';
import type { Settings } from '../api/types/Settings';
import type { SettingsPatch } from '../api/types/SettingsPatch';
import { library } from './library.svelte';
import { Remote } from './remote.svelte';
import { attempt } from './toasts.svelte';

class Preferences {
  value: Settings | null = $state.raw(null);

  /** Whether reranking is wanted, and can be had. */
  reranks: boolean = $derived((this.value?.rerank ?? false) && !library.missingReranker);
  /** What a search asks for. */
  rerank: Rerank = $derived(this.reranks ? 'auto' : 'off');

  /** Which of the two themes the window wears. */
  shownTheme: 'light' | 'dark' = $state('light');
  connections = new Remote(api.connections);

  async load(): Promise<void> {
    await attempt(api.settings().then((value) => (this.value = value)));
  }

  /** Shows the change at once, and takes it back if it cannot be saved. Other programs' changes stay, and show too. */
  async change(patch: SettingsPatch): Promise<void> {
    if (!this.value) return;
    const shown = { ...this.value, ...patch, limits: { ...this.value.limits, ...patch.limits } };
    this.value = shown;
    const saving = api.changeSettings(patch).then((saved) => {
      if (this.value === shown) this.value = saved;
    });
    if (!(await attempt(saving))) await this.load();
  }

  async serve(serve: boolean): Promise<void> {
    await this.change({ serve });
    this.connections.load();
  }

  copy(text: string, what: string): Promise<boolean> {
    return attempt(api.copyText(text), `${what} copied`);
  }
}

export const settings = new Preferences();
