// Joins the state to Rust's events, and its parts to each other.

import { MediaQuery } from 'svelte/reactivity';
import { on } from '../api/events';
import { collection } from './collection.svelte';
import { library } from './library.svelte';
import { models } from './models.svelte';
import { navigation } from './navigation.svelte';
import { search } from './search.svelte';
import { settings } from './settings.svelte';
import { runMenuItem } from './shortcuts';
import { toasts } from './toasts.svelte';
import { watch } from './watch.svelte';

/** To be called once, while the root component is set up. */
export function connect(): void {
  void Promise.all([
    on('overview', (overview) => library.update(overview)),
    on('drag', (over) => (library.dragging = over)),
    on('failure', (failure) => toasts.fail(failure)),
    on('menu', runMenuItem),
  ]).finally(() => library.load());

  watch(
    () => library.path,
    (path, before) => {
      if (before) navigation.reset();
      if (!path) return;

      void settings.load();
      collection.load();
    },
  );

  watch(
    () => library.revision,
    () => search.libraryChanged(),
  );

  watch(
    () => `${library.path} ${library.overview?.model.ready}`,
    () => (models.failure = null),
  );

  // The text of a removed source must leave the window too, wherever the cursor is.
  watch(
    () => library.sources.length,
    (count, before = 0) => {
      if (count >= before) return;
      search.ask({});
      collection.load();
    },
  );

  const dark = new MediaQuery('prefers-color-scheme: dark');
  $effect(() => {
    const theme = settings.value?.theme ?? 'system';
    document.documentElement.dataset.theme = theme === 'system' ? (dark.current ? 'dark' : 'light') : theme;
  });
}
