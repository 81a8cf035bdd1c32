// What can be done with the ticked rows of a list, with its current row, or with all of it.

import { api } from '../api/commands';
import type { DocumentRef } from '../api/types/DocumentRef';
import type { ExportRequest } from '../api/types/ExportRequest';
import type { MenuItem } from '../controls/Menu.svelte';
import { inWords } from '../search/filters';
import { count } from '../text/format';
import { fileName } from '../text/paths';
import { browsing } from './browsing.svelte';
import { layout } from './layout.svelte';
import { navigation } from './navigation.svelte';
import { currentKey, picks, wholeList } from './picks.svelte';
import { exported, quotes, type ExportChoice } from './quotes.svelte';
import { reader } from './reader.svelte';
import { search } from './search.svelte';
import { tables } from './tables.svelte';
import { attempt, toasts } from './toasts.svelte';

/** In pixels. A menu that is opened by a key leaves this much of its row in view. */
const ROW_TOP = 32;

/** What an export says of the list that it was made from. */
function topic(): Omit<ExportRequest, keyof ExportChoice> {
  if (search.folder) return { heading: `Documents in ${fileName(search.folder)}`, query: null, filters: null };
  const heading = search.like ? `Documents like ${search.like.name}` : 'Search results';
  return { heading, query: search.query.trim() || null, filters: inWords(search.filters) || null };
}

class ListActions {
  /** Where the context menu is open, and what it offers. */
  menu: { x: number; y: number; items: MenuItem[] } | null = $state.raw(null);
  /** The documents whose tags are being asked for. */
  tagging: DocumentRef[] | null = $state.raw(null);

  items(): MenuItem[] {
    const together: MenuItem[] = [
      { label: 'Collect', keys: 'Mod+D', run: () => this.collect() },
      { label: 'Tag…', keys: 'Mod+Shift+T', run: () => this.askForTags() },
    ];
    const all: MenuItem = {
      label: search.folder ? 'Select all' : 'Select all matches',
      keys: 'Mod+Shift+A',
      run: () => picks.tickAll(),
    };
    if (picks.count) {
      const table: MenuItem = { label: 'Make a table', run: () => this.makeTable() };
      return [
        ...together,
        table,
        { ...all, apart: true },
        { label: 'Select none', keys: 'Escape', run: () => picks.clear() },
      ];
    }
    return [
      { label: 'Open', keys: 'Mod+Enter', run: () => reader.openFile() },
      ...together,
      { label: 'Correct the details…', keys: 'F2', run: () => this.correct() },
      { label: 'More like this', keys: 'Mod+Shift+L', run: () => reader.whole && navigation.findLike(reader.whole) },
      { label: 'Select', keys: 'Mod+Shift+X', apart: true, run: () => picks.toggle() },
      all,
    ];
  }

  /** With no point, it opens under the current row. */
  openMenu(point?: { x: number; y: number }): void {
    const row = document.getElementById(currentKey() ?? 'hits')?.getBoundingClientRect();
    const at = point ?? (row && { x: row.left + row.width / 3, y: row.top + Math.min(row.height, ROW_TOP) });
    if (at && picks.passages.length) this.menu = { x: at.x, y: at.y, items: this.items() };
  }

  async collect(): Promise<void> {
    const { passages } = picks;
    if (passages.length) await quotes.collect(passages);
  }

  /** Of the ticked rows, or else of the folder or the search. A table cannot follow a subject, so it gets those hits. */
  async makeTable(): Promise<void> {
    if (picks.count) return tables.makeFrom({ documents: picks.documents });
    if (search.folder) return tables.makeFrom({ folder: search.folder });
    if (!search.like) return tables.makeFrom({ search: search.request });
    await attempt(wholeList().then((all) => tables.makeFrom({ documents: all.map(({ id }) => id) })));
  }

  askForTags(): void {
    const { documents } = picks;
    if (documents.length) this.tagging = documents;
  }

  /** A folder's documents are corrected in their list while that is on show, and all else in the reader. */
  correct(): void {
    if (search.folder && !layout.readerOnly) browsing.correcting = browsing.selected;
    else if (currentKey() !== null) reader.showsDetails = true;
  }

  /** It rejects where the tags will not do. */
  async setTagged(documents: DocumentRef[], tags: string[], tagged: boolean): Promise<void> {
    const changed = await api.setTagged(documents, tags, tagged);
    if (changed) toasts.note(`${tagged ? 'Tagged' : 'Untagged'} ${count(changed, 'document')}`);
    else toasts.note(tagged ? 'Already tagged' : 'No document had that tag');
    browsing.libraryChanged();
    await attempt(reader.refresh());
  }

  export(choice: ExportChoice): Promise<boolean> {
    const request = { ...choice, ...topic() };
    const passages = picks.count ? Promise.resolve(picks.passages) : wholeList();
    return exported(
      passages.then((all) => api.exportPassages(all, request)),
      search.folder ? 'document' : 'hit',
    );
  }
}

export const listActions = new ListActions();
