// The rows that the user has ticked in the list of hits or of a folder's documents, to act on them together.
// They stay ticked while the user reads other rows.

import { api } from '../api/commands';
import type { DocumentRef } from '../api/types/DocumentRef';
import type { QuoteRequest } from '../api/types/QuoteRequest';
import { hitKey } from '../search/rows';
import { browsing } from './browsing.svelte';
import { search } from './search.svelte';
import { attempt } from './toasts.svelte';

/** A row's key, and the passage that the row stands for. */
type Entry = [key: string, passage: QuoteRequest];
type Ticked = Record<string, QuoteRequest>;

/** A document with no passage of note stands for its opening. */
function passageOf(id: DocumentRef, index: number = 0): QuoteRequest {
  return { id, passage: index, page: null, selection: null };
}

function listed(): Entry[] {
  if (search.folder) return browsing.ids?.map((id) => [hitKey({ id }), passageOf(id)]) ?? [];
  return search.rows.map(({ key, hit, passage }) => [key, passageOf(hit.id, passage?.index)]);
}

export function currentKey(): string | null {
  return search.folder ? browsing.selected : search.selected;
}

/** The folder's documents, or every real match, also those that are not loaded. With no match, the hits on show. */
export async function wholeList(): Promise<QuoteRequest[]> {
  const shown = listed().filter(([key, passage]) => key === hitKey(passage));
  const matches = search.folder ? [] : await api.allMatches(search.request, search.like?.subject ?? null);
  return matches.length ? matches : shown.map(([, passage]) => passage);
}

export class Picks {
  #ticked: Ticked = $state.raw({});
  /** The last range, which a further step with Shift redraws. */
  #range: { from: string; to: string; before: Ticked } | null = null;
  #clearings = 0;

  count: number = $derived(Object.keys(this.#ticked).length);

  has(key: string): boolean {
    return key in this.#ticked;
  }

  /** What an action is about: the ticked rows in the order of the list, or else the current row. */
  get passages(): QuoteRequest[] {
    const isMeant = ([key]: Entry): boolean => (this.count ? this.has(key) : key === currentKey());
    return Object.values({ ...Object.fromEntries(listed().filter(isMeant)), ...this.#ticked });
  }

  get documents(): DocumentRef[] {
    return Object.values(Object.fromEntries(this.passages.map((passage) => [hitKey(passage), passage.id])));
  }

  toggle(key: string | null = currentKey()): void {
    const others = Object.entries(this.#ticked).filter(([other]) => other !== key);
    const own = others.length < this.count ? [] : listed().filter(([other]) => other === key);
    this.#ticked = Object.fromEntries([...others, ...own]);
    this.#range = null;
  }

  /** Ticks the rows between the current one and that to which `move` leads. */
  extend(move: () => void): void {
    const start = currentKey();
    move();
    const to = currentKey();
    if (to === null) return;
    const { from, before } = this.#range?.to === start ? this.#range : { from: start ?? to, before: this.#ticked };
    const all = listed();
    const ends = [from, to].map((end) =>
      Math.max(
        0,
        all.findIndex(([key]) => key === end),
      ),
    );
    this.#ticked = { ...before, ...Object.fromEntries(all.slice(Math.min(...ends), Math.max(...ends) + 1)) };
    this.#range = { from, to, before };
  }

  tickAll(): Promise<boolean> {
    const clearings = this.#clearings;
    const tick = (passages: QuoteRequest[]): void => {
      if (clearings !== this.#clearings) return;
      this.#ticked = Object.fromEntries(passages.map((passage) => [hitKey(passage), passage]));
      this.#range = null;
    };
    return attempt(wholeList().then(tick));
  }

  clear(): void {
    this.#ticked = {};
    this.#range = null;
    this.#clearings += 1;
  }
}

export const picks = new Picks();
