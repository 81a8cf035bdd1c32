// Joins the state to Rust's events, and its parts to each other.

import { on } from '../api/events';
import { quotationIn } from '../search/answer';
import { ofFile } from '../search/subjects';
import { mapView } from './mapView.svelte';
import { collected } from './collected.svelte';
import { collection } from './collection.svelte';
import { comparing } from './comparing.svelte';
import { drag } from './drag.svelte';
import { duplicates } from './duplicates.svelte';
import { folderTree } from './folderTree.svelte';
import { layout } from './layout.svelte';
import { library } from './library.svelte';
import { followLinks } from './links';
import { models } from './models.svelte';
import { navigation } from './navigation.svelte';
import { picks } from './picks.svelte';
import { quotes } from './quotes.svelte';
import { reader } from './reader.svelte';
import { search } from './search.svelte';
import { settings } from './settings.svelte';
import { runMenuItem } from './shortcuts';
import { tables } from './tables.svelte';
import { wearTheme } from './theme.svelte';
import { toasts } from './toasts.svelte';
import { watch } from './watch.svelte';

function forgetViews(): void {
  comparing.forget();
  duplicates.found.forget();
  folderTree.forget();
  mapView.forget();
}

/** To be called once, while the root component is set up. */
export function connect(): void {
  void Promise.all([
    on('overview', (overview) => library.update(overview)),
    on('drag', (over) => drag.cross(over)),
    on('drag-query', (over) => (drag.overBox = over)),
    on('query-file', (path) => navigation.findLike(ofFile(path))),
    on('failure', (failure) => toasts.fail(failure)),
    on('menu', runMenuItem),
    on('tables', () => tables.changed()),
  ]).finally(() => library.load());

  watch(
    () => library.path,
    (path, before) => {
      if (before) {
        navigation.reset();
        forgetViews();
      }
      if (!path) return;

      void settings.load();
      collection.searches.load();
      quotes.start();
      tables.start();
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
      collection.searches.load();
      quotes.load();
      tables.close();
      forgetViews();
    },
  );

  // A hit gets its answer with the search's last stage, when it may be open in the reader already.
  watch(
    () => search.selectedRow,
    (row) => {
      const quotation = row?.passage && quotationIn(row.passage);
      if (row?.passage && quotation) reader.markQuotation({ id: row.hit.id, passage: row.passage.index, quotation });
    },
  );

  // A question that is on show gets its answers as soon as their model is here.
  watch(
    () => library.overview?.model.optional.length,
    (count = 0, before = 0) => count < before && navigation.showsHits && search.refresh(),
  );

  // The hits come back with whatever leads away from the document.
  watch(
    () => `${navigation.page} ${navigation.boxCalls} ${reader.document === null}`,
    () => (layout.readerOnly = false),
  );

  // Another order of the same list keeps its ticks.
  watch(
    () => {
      const { query, like, filters, mode, marks } = search;
      return JSON.stringify([library.path, library.sources.length, query, like?.subject, filters, mode, marks]);
    },
    () => picks.clear(),
  );

  collected.follow();
  wearTheme();
  followLinks();
}
