// The library's settings, and the theme that follows from them.

import { api } from '../api/commands';
import type { Settings } from '../api/types/Settings';
import { attempt } from './toasts.svelte';

class Preferences {
  value: Settings | null = $state.raw(null);

  async load(): Promise<void> {
    await attempt(api.settings().then((value) => (this.value = value)));
  }

  /** Shows the change at once, and takes it back if it cannot be saved. */
  async change(part: Partial<Settings>): Promise<void> {
    if (!this.value) return;
    this.value = { ...this.value, ...part };
    if (!(await attempt(api.saveSettings(this.value)))) await this.load();
  }
}

export const settings = new Preferences();
