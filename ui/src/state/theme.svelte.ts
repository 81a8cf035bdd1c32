import { MediaQuery } from 'svelte/reactivity';
import { settings } from './settings.svelte';

/** Dresses the page in the chosen theme, or the system's. To be called while the root component is set up. */
export function wearTheme(): void {
  const dark = new MediaQuery('prefers-color-scheme: dark');
  $effect(() => {
    const chosen = settings.value?.theme ?? 'system';
    const theme = chosen === 'system' ? (dark.current ? 'dark' : 'light') : chosen;
    document.documentElement.dataset.theme = settings.shownTheme = theme;
  });
}
