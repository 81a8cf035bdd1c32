// The user's collections, and the quotes in them.

import { api } from '../api/commands';
import type { Collection } from '../api/types/Collection';
import type { ExportRequest } from '../api/types/ExportRequest';
import type { Quote } from '../api/types/Quote';
import type { QuoteRequest } from '../api/types/QuoteRequest';
import { count, number } from '../text/format';
import { library } from './library.svelte';
import { Remote } from './remote.svelte';
import { attempt, toasts } from './toasts.svelte';

/** Every library has it, and it cannot be removed. */
export const FIRST_COLLECTION = 1;

export function nameOf(collection: Collection | undefined): string {
  return collection?.name ?? 'Collection';
}

/** What the user chooses of an export. */
export type ExportChoice = Pick<ExportRequest, 'format' | 'paths'>;

/** Awaits an export, and says how many of `noun` it wrote. It gives none where the user has cancelled it. */
export function exported(written: Promise<number | null>, noun: string): Promise<boolean> {
  return attempt(written.then((total) => total !== null && toasts.note(`Exported ${count(total, noun)}`)));
}

/** What came of collecting so many passages, of which `added` were new. */
export function collectedNote(asked: number, added: number, name: string): string {
  if (!added) return `${asked > 1 ? `All ${number(asked)} are already` : 'Already'} in ${name}`;
  if (asked === 1) return `Added to ${name}`;
  const old = asked - added;
  return `Added ${count(added, 'quote')} to ${name}${old ? `. ${count(old, 'was', 'were')} already there` : ''}`;
}

export class Quotes {
  /** The words that quotes are being found by, in all collections. */
  query = $state('');
  all = new Remote(api.quotes);
  found = new Remote(async () => (this.query.trim() ? api.findQuotes(this.query) : null));

  #collections = new Remote(api.collections);
  #chosen: number | null = $state(null);
  /** The latest last. */
  #removed: number[] = [];
  #changes: Promise<unknown> = Promise.resolve();

  collections: Collection[] = $derived(this.#collections.value ?? []);
  /** The one that is on show, and that new quotes go to. */
  current: Collection | undefined = $derived(
    this.collections.find(({ id }) => id === this.#chosen) ?? this.collections[0],
  );
  total: number = $derived(this.all.value?.length ?? 0);
  shown: Quote[] = $derived(
    this.found.value ?? this.all.value?.filter(({ collection }) => collection === this.current?.id) ?? [],
  );

  /** For a library that has just been opened. */
  start(): void {
    this.#chosen = Number(localStorage.getItem(this.#key));
    this.#removed = [];
    this.query = '';
    this.load();
  }

  load(): void {
    for (const remote of [this.#collections, this.all, this.found]) remote.load();
  }

  choose(collection: number): void {
    this.#chosen = collection;
    localStorage.setItem(this.#key, String(collection));
    this.find('');
  }

  find(query: string): void {
    this.query = query;
    this.found.load();
  }

  /** Those that another query than the page's own finds. */
  matching(query: () => string): Remote<Quote[]> {
    return new Remote(async () => (this.all.value?.length ? api.findQuotes(query()) : []));
  }

  async collect(requests: QuoteRequest[], into: Collection | undefined = this.current): Promise<void> {
    if (into) this.choose(into.id);
    const tell = (added: number): void =>
      toasts.note(collectedNote(requests.length, added, into?.name ?? 'the collection'));
    await attempt(api.collect(into?.id ?? FIRST_COLLECTION, requests).then(tell));
    this.load();
  }

  /** Makes a collection, or renames one. It rejects where the name will not do. */
  async name(collection: Collection | null, name: string): Promise<Collection> {
    const id = collection?.id ?? (await api.addCollection(name));
    if (collection) await api.renameCollection(id, name);
    this.choose(id);
    this.load();
    return { id, name: name.trim(), quotes: collection?.quotes ?? 0 };
  }

  removeCollection({ id }: Collection): Promise<boolean> {
    return this.#change(() => api.removeCollection(id), 'Collection removed');
  }

  export(collection: Collection, choice: ExportChoice): Promise<boolean> {
    const request = { ...choice, heading: collection.name ?? 'Collected quotes', query: null, filters: null };
    return exported(
      this.#changes.then(() => api.exportCollection(collection.id, request)),
      'quote',
    );
  }

  copy({ id }: Quote): Promise<boolean> {
    return attempt(api.collectedQuote(id).then(api.copyText), 'Quote copied');
  }

  setNote({ id }: Quote, note: string): Promise<boolean> {
    this.#edit((all) => all.map((quote) => (quote.id === id ? { ...quote, note: note.trim() || null } : quote)));
    return this.#change(() => api.setNote(id, note));
  }

  /** Changes places with the quote above or below. */
  shift(quote: Quote, step: 1 | -1): void {
    const index = this.shown.findIndex(({ id }) => id === quote.id) + step;
    const other = this.shown[index];
    if (!other || this.found.value) return;
    this.#edit((all) => all.map((each) => (each.id === quote.id ? other : each.id === other.id ? quote : each)));
    void this.#change(() => api.moveQuote(quote.id, quote.collection, index));
  }

  moveTo({ id }: Quote, collection: Collection): Promise<boolean> {
    return this.#change(() => api.moveQuote(id, collection.id, collection.quotes), `Moved to ${nameOf(collection)}`);
  }

  async remove({ id }: Quote): Promise<void> {
    this.#edit((all) => all.filter((quote) => quote.id !== id));
    this.#removed.push(id);
    if (await this.#change(() => api.removeQuote(id))) toasts.offerUndo('Quote removed', () => this.undo());
  }

  /** Brings back the quote that was removed last. */
  async undo(): Promise<void> {
    const id = this.#removed.pop();
    if (id === undefined) return;
    toasts.withdrawUndo();
    await this.#change(() => api.restoreQuote(id), 'Quote restored');
  }

  get #key(): string {
    return `collection ${library.path}`;
  }

  /** Shows a change before Rust has made it, so that the next key builds on it. */
  #edit(change: (all: Quote[]) => Quote[]): void {
    for (const list of [this.all, this.found]) list.edit(change);
  }

  /** Changes reach Rust in their order, and the lists are fetched after the last. */
  async #change(call: () => Promise<void>, note?: string): Promise<boolean> {
    const done = attempt(this.#changes.then(call), note);
    this.#changes = done;
    const succeeded = await done;
    if (this.#changes === done) this.load();
    return succeeded;
  }
}

export const quotes = new Quotes();
