// The documents of the folder that is browsed. The page holds all their ids, and the rest only of those near the view.

import { api } from '../api/commands';
import type { DocumentRef } from '../api/types/DocumentRef';
import type { Failure } from '../api/types/Failure';
import type { FolderEntry } from '../api/types/FolderEntry';
import type { FolderSort } from '../api/types/FolderSort';
import { hitKey } from '../search/rows';
import { Generation } from './generation';
import { LatestQueue } from './latestQueue';
import { reader } from './reader.svelte';
import { attempt } from './toasts.svelte';

/** How many entries are held above the first one in view, and from there on: a tall window, and a flick either way. */
const ABOVE = 40;
const BELOW = 80;

export class Browsing {
  sort: FolderSort = $state('date');
  descending = $state(true);
  ids: DocumentRef[] | null = $state.raw(null);
  failure: Failure | null = $state.raw(null);
  /** By key. Null stands for one that has gone. */
  entries: Record<string, FolderEntry | null> = $state.raw({});
  /** The place of the selected document, or -1. */
  at = $state(-1);
  /** The library has changed, and the list stays as it is because the user is in it. */
  outdated = $state(false);
  /** Counts the times that the list was replaced, so that it can scroll back to the top. */
  answers = $state(0);
  /** The key of the document whose details are being corrected. */
  correcting: string | null = $state(null);
  hovered = false;

  selected: string | null = $derived.by(() => {
    const id = this.ids?.[this.at];
    return id ? hitKey({ id }) : null;
  });

  #folder: string | null = null;
  #firstInView = 0;
  #isAwaited = false;
  /** The entries that are held are of an earlier state of the library. */
  #isStale = false;
  #selectFirst = false;
  #generation = new Generation();
  #listings = new LatestQueue();
  #pages = new LatestQueue();

  /** The last list stays on show until this one has come. */
  open(folder: string): void {
    [this.#folder, this.at, this.#selectFirst] = [folder, -1, false];
    this.refresh();
  }

  close(): void {
    this.#generation.next();
    this.#folder = this.ids = this.failure = this.correcting = null;
    [this.at, this.entries, this.hovered] = [-1, {}, false];
  }

  /** Dates start with the newest. */
  sortBy(sort: FolderSort, descending: boolean = sort === 'date'): void {
    [this.sort, this.descending] = [sort, descending];
    this.refresh();
  }

  /** The selection stays if its document is still there. */
  refresh(): void {
    this.#generation.next();
    this.#isAwaited = true;
    this.#list((ids) => this.#replace(ids));
  }

  libraryChanged(): void {
    this.#describe(true);
    if (this.outdated) return;
    if (this.#isAwaited) return this.refresh();
    this.#list((ids) => {
      const isSame = (id: DocumentRef, index: number): boolean =>
        id.file === ids[index]?.file && id.document === ids[index].document;
      if (this.ids?.length === ids.length && this.ids.every(isSame)) return;
      if (this.ids?.length && (this.at >= 0 || this.hovered || this.#firstInView > 0)) this.outdated = true;
      else this.#replace(ids);
    });
  }

  scrolledTo(first: number): void {
    this.#firstInView = first;
    this.#describe(false);
  }

  select(at: number): void {
    const id = this.ids?.[at];
    if (!id) return;
    this.at = at;
    this.correcting = null;
    reader.open({ id, passages: [], copies: [] }, undefined, '');
  }

  /** Ahead of a new list, it waits for that list's first document. */
  move(step: number): void {
    if (this.#isAwaited && this.at < 0) this.#selectFirst = true;
    else this.select(Math.max(0, Math.min(this.at + step, (this.ids?.length ?? 0) - 1)));
  }

  #list(show: (ids: DocumentRef[]) => void): void {
    const folder = this.#folder;
    if (folder === null) return;
    this.#generation.ask(
      this.#listings,
      () => api.listing(folder, this.sort, this.descending),
      show,
      (failure) => ([this.failure, this.#isAwaited] = [failure, false]),
    );
  }

  #replace(ids: DocumentRef[]): void {
    const was = this.ids?.[this.at];
    this.at = was ? ids.findIndex(({ file, document }) => file === was.file && document === was.document) : -1;
    if (was && this.at < 0) reader.close();
    [this.ids, this.failure, this.outdated, this.#isAwaited] = [ids, null, false, false];
    this.answers += 1;
    if (this.#selectFirst) this.select(0);
    this.#selectFirst = false;
    this.scrolledTo(Math.max(this.at, 0));
  }

  /** Fetches the entries near the view, and lets the others go. */
  #describe(afresh: boolean): void {
    this.#isStale ||= afresh;
    this.#pages.run(async () => {
      const near = this.ids?.slice(Math.max(0, this.#firstInView - ABOVE), this.#firstInView + BELOW) ?? [];
      const known = this.#isStale ? {} : this.entries;
      this.#isStale = false;
      const missing = near.filter((id) => !(hitKey({ id }) in known));
      if (!missing.length) return;
      const keep = (entries: (FolderEntry | null)[]): void => {
        const entryOf = (id: DocumentRef): FolderEntry | null =>
          known[hitKey({ id })] ?? entries[missing.indexOf(id)] ?? null;
        if (this.ids) this.entries = Object.fromEntries(near.map((id) => [hitKey({ id }), entryOf(id)]));
      };
      await attempt(api.entries(missing).then(keep));
    });
  }
}

export const browsing = new Browsing();
