// The keys that work anywhere in the window. The sheet of shortcuts is drawn from the same table.

import type { Named } from '../search/subjects';
import { TABLE_KEYS } from '../tables/keys';
import { IS_MAC, matches } from '../text/keys';
import { browsing } from './browsing.svelte';
import { collection } from './collection.svelte';
import { comparing } from './comparing.svelte';
import { layout } from './layout.svelte';
import { listActions } from './listActions.svelte';
import { navigation, type PageName } from './navigation.svelte';
import { picks } from './picks.svelte';
import { quoteSource } from './quoteSource.svelte';
import { reader } from './reader.svelte';
import { search } from './search.svelte';
import { sidePanel, type Tab } from './sidePanel.svelte';
import { tables } from './tables.svelte';

export interface Shortcut {
  does: string;
  keys: string[];
  /** Absent where the focused control handles the key itself. */
  run?: () => unknown;
  /** The item of the native menu that does the same. */
  menu?: string;
}

function toPage(page: PageName, does: string, keys: string[]): Shortcut {
  return { does, keys, menu: page, run: () => navigation.go(page) };
}

/** The document of a collected quote, or of a table's cell, is read as a hit's is. */
function hasReader(): boolean {
  return navigation.showsHits || quoteSource.open !== null || (navigation.page === 'tables' && !!tables.review?.at);
}

function besideHits(run: () => unknown): () => unknown {
  return () => hasReader() && run();
}

function step(direction: 1 | -1): void {
  if (navigation.page === 'compare') comparing.step(direction);
  else if (hasReader()) reader.step(direction);
}

/** With no document to find in, the key does what it does in a file manager. */
function findText(): void {
  if (hasReader() && (reader.document || reader.loading)) reader.finder.show();
  else navigation.toSearchBox();
}

function inDocument(run: () => unknown): () => unknown {
  return besideHits(() => (reader.document || reader.loading) && run());
}

function toggleList(tab: Tab): void {
  if (!sidePanel.toggle(tab)) reader.entering = true;
}

function back(): void {
  if (!hasReader() || !reader.back()) navigation.back();
}

function findLike(subject: Named | null): void {
  if (subject) navigation.findLike(subject);
}

function inList(run: () => unknown): () => unknown {
  return () => navigation.showsHits && search.active && run();
}

/** Ticked rows go first, unless the user is working in the reader. */
function collect(): Promise<void> {
  const isReading = reader.selection !== '' || document.activeElement?.closest('[aria-label=Reader]');
  return navigation.showsHits && picks.count && !isReading ? listActions.collect() : reader.collect();
}

export const SHORTCUTS: Record<string, Shortcut[]> = {
  Searching: [
    { does: 'Go to the search box', keys: ['Mod+K', '/'], run: () => navigation.toSearchBox() },
    { does: 'Next hit', keys: ['ArrowDown'] },
    { does: 'Previous hit', keys: ['ArrowUp'] },
    { does: 'More passages, then all', keys: ['ArrowRight'] },
    { does: 'End the query, read the hit', keys: ['Enter'] },
    { does: 'Complete a filter, such as author:', keys: ['Tab'] },
    { does: 'Sort by date', keys: ['Mod+Shift+S'], run: besideHits(() => navigation.toggleSort()) },
    { does: 'Steer toward the hit', keys: ['Alt+ArrowUp'], run: besideHits(() => navigation.steer('like')) },
    { does: 'Steer away from it', keys: ['Alt+ArrowDown'], run: besideHits(() => navigation.steer('unlike')) },
    { does: 'Back to the box, then clear', keys: ['Escape'], run: () => navigation.focusBox() },
    {
      does: 'Filters',
      keys: ['Mod+Shift+F'],
      run: besideHits(() => (navigation.showsFilters = !navigation.showsFilters)),
    },
    {
      does: 'Save the search',
      keys: ['Mod+S'],
      run: besideHits(() => search.active && !search.like && collection.toggleSaved(search.written, search.filters)),
    },
    {
      does: 'Refresh the results',
      keys: ['Mod+R'],
      run: besideHits(() => (search.folder ? browsing : search).refresh()),
    },
    { does: 'One line for each document', keys: ['Mod+Shift+B'], run: besideHits(() => layout.toggleCompact()) },
  ],
  'Several at once': [
    { does: 'Select the row, or not', keys: ['Mod+Shift+X'], run: inList(() => picks.toggle()) },
    { does: 'Select on the way', keys: ['Shift+ArrowDown', 'Shift+ArrowUp'] },
    { does: 'Select all matches', keys: ['Mod+Shift+A'], run: inList(() => picks.tickAll()) },
    { does: 'Tag', keys: ['Mod+Shift+T'], run: inList(() => listActions.askForTags()) },
    { does: 'Correct the row’s details', keys: ['F2'], run: inList(() => listActions.correct()) },
    { does: 'The row’s menu', keys: ['Shift+F10'] },
  ],
  Reading: [
    { does: 'Find in the document', keys: ['Mod+F'], run: findText },
    { does: 'Find by meaning, or exactly', keys: ['Mod+J'], run: inDocument(() => reader.finder.toggleMeaning()) },
    { does: 'List the matches', keys: ['Mod+Shift+M'], run: inDocument(() => toggleList('matches')) },
    { does: 'Outline', keys: ['Mod+T'], run: inDocument(() => toggleList('outline')) },
    { does: 'Details, to correct them', keys: ['Mod+I'], run: inDocument(() => (reader.showsDetails = true)) },
    { does: 'Next match or change', keys: ['Mod+G', 'F3'], run: () => step(1) },
    { does: 'The previous one', keys: ['Mod+Shift+G', 'Shift+F3'], run: () => step(-1) },
    {
      does: 'Give the reader the window',
      keys: ['Mod+E'],
      run: () => navigation.page === 'search' && reader.document && (layout.readerOnly = !layout.readerOnly),
    },
    { does: 'Zoom in', keys: ['Mod+=', 'Mod++'], run: besideHits(() => reader.zoomBy(1)) },
    { does: 'Zoom out', keys: ['Mod+-'], run: besideHits(() => reader.zoomBy(-1)) },
    { does: 'Whole page, or the column', keys: ['Mod+0'], run: besideHits(() => reader.resetZoom()) },
    {
      does: 'More like the selection or passage',
      keys: ['Mod+L'],
      run: besideHits(() => findLike(reader.part ?? reader.whole)),
    },
    { does: 'More like the document', keys: ['Mod+Shift+L'], run: besideHits(() => findLike(reader.whole)) },
    {
      does: 'Compare with…',
      keys: ['Mod+Shift+D'],
      run: besideHits(() => reader.whole && comparing.choose('b', reader.whole)),
    },
  ],
  'Taking it away': [
    { does: 'Copy as a quote', keys: ['Mod+Shift+C'], run: besideHits(() => reader.copyQuote()) },
    { does: 'Copy a link to the passage', keys: ['Mod+Shift+K'], run: besideHits(() => reader.copyLink()) },
    { does: 'Add to the collection', keys: ['Mod+D'], run: besideHits(collect) },
    { does: 'Open the file', keys: ['Mod+Enter'], run: besideHits(() => reader.openFile()) },
    { does: 'Open in Zotero or Obsidian', keys: ['Mod+Alt+Enter'], run: besideHits(() => reader.openInApp()) },
    { does: 'Show in folder', keys: ['Mod+Shift+Enter'], run: besideHits(() => reader.revealFile()) },
  ],
  'In a table': Object.values(TABLE_KEYS).map(({ does, keys }) => ({ does, keys })),
  'In a collection': [
    { does: 'Next or previous quote', keys: ['ArrowDown', 'ArrowUp'] },
    { does: 'Show it in its document', keys: ['Enter'] },
    { does: 'Move it', keys: ['Alt+ArrowDown', 'Alt+ArrowUp'] },
    { does: 'Write a note', keys: ['N'] },
    { does: 'Remove it', keys: ['Delete'] },
    { does: 'Undo a removal', keys: ['Mod+Z'] },
  ],
  'Getting around': [
    // On a Mac, Option and an arrow moves by a word.
    { does: 'Back', keys: [IS_MAC ? 'Mod+[' : 'Alt+ArrowLeft'], menu: 'back', run: back },
    { does: 'Forward', keys: [IS_MAC ? 'Mod+]' : 'Alt+ArrowRight'], menu: 'forward', run: () => navigation.forward() },
    { does: 'Fold the sidebar', keys: ['Mod+B'], run: () => (layout.folded = !layout.folded) },
    { does: 'Search', keys: ['Mod+1'], menu: 'search', run: () => navigation.toSearch() },
    toPage('collection', 'Collections', ['Mod+2']),
    toPage('problems', 'Problems', ['Mod+3']),
    toPage('models', 'Models', ['Mod+4']),
    toPage('map', 'Map', ['Mod+5']),
    toPage('duplicates', 'Duplicates', ['Mod+6']),
    toPage('compare', 'Compare', ['Mod+7']),
    toPage('tables', 'Tables', ['Mod+8']),
    toPage('settings', 'Settings', ['Mod+,']),
    toPage('about', 'About', ['F1']),
    {
      does: 'Keyboard shortcuts',
      keys: ['Mod+/', '?'],
      menu: 'shortcuts',
      run: () => (navigation.showsShortcuts = true),
    },
  ],
};

const ALL = Object.values(SHORTCUTS).flat();

export function runMenuItem(id: string): void {
  ALL.find((shortcut) => shortcut.menu === id)?.run?.();
}

export function runShortcut(event: KeyboardEvent): void {
  if (event.defaultPrevented || document.querySelector('dialog[open]')) return;
  const shortcut = ALL.find(({ keys, run }) => run && keys.some((key) => matches(key, event)));
  if (!shortcut) return;
  event.preventDefault();
  shortcut.run?.();
}
