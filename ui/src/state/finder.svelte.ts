// Finding in the document on show: an exact text, or the passages that mean much the same.

import { api } from '../api/commands';
import type { DocumentRef } from '../api/types/DocumentRef';
import type { Failure } from '../api/types/Failure';
import type { Match } from '../api/types/Match';
import { occurrences, toPattern, type Occurrence } from '../reader/occurrences';
import { NO_FILTERS } from '../search/filters';
import { Generation } from './generation';
import { LatestQueue } from './latestQueue';
import { settings } from './settings.svelte';

/** As many as Rust gives in one call. */
export const PASSAGES_A_CALL = 500;
/** Nobody steps through more, and a large log need not be read to its end for a single letter. */
const MOST_OCCURRENCES = 5000;
/** By meaning every passage matches somewhat, and few people read past this many. */
const MOST_BY_MEANING = 10;
/** The models are asked once typing pauses. */
export const PAUSE_MS = 250;

/** What the finder needs of its reader. */
export interface Searched {
  document: { id: DocumentRef; outline: { passage_count: number } } | null;
  at: Match | null;
  point: (at: Match) => void;
}

export class Finder {
  open = $state(false);
  text = $state('');
  byMeaning = $state(false);
  /** Goes up to ask the field to take the focus. */
  calls = $state(0);
  /** The text whose matches by meaning are on show. */
  query = $state('');
  /** Null until there is an exact text to find. */
  pattern: RegExp | null = $state.raw(null);
  /** Those found so far, in reading order. By meaning, the best first. */
  found: Occurrence[] = $state.raw([]);
  current: Occurrence | null = $state.raw(null);
  progress: 'reading' | 'cut-short' | 'done' = $state('done');
  failure: Failure | null = $state.raw(null);

  /** Whether its matches take the place of the search's. */
  active: boolean = $derived(this.open && this.text.trim() !== '');

  #reader: Searched;
  #pause: ReturnType<typeof setTimeout> | undefined;
  #generation = new Generation();
  #queue = new LatestQueue();

  constructor(reader: Searched) {
    this.#reader = reader;
  }

  /** The last text is looked for again. */
  show(): void {
    this.calls += 1;
    if (this.open) return;
    this.open = true;
    this.type(this.text);
  }

  hide(): void {
    this.open = false;
    this.#reset();
  }

  type(text: string): void {
    this.text = text;
    this.#reset();
    if (!this.byMeaning) {
      this.pattern = toPattern(text);
      if (this.pattern) this.#read(this.pattern, 0, this.#reader.at?.index ?? 0);
    } else if (text.trim()) {
      this.progress = 'reading';
      this.#pause = setTimeout(() => this.#ask(text), PAUSE_MS);
    }
  }

  toggleMeaning(): void {
    this.byMeaning = !this.byMeaning;
    this.open = true;
    this.calls += 1;
    this.type(this.text);
  }

  /** Goes round at either end. */
  step(direction: 1 | -1): void {
    const position = this.current ? this.found.indexOf(this.current) : -1;
    this.goTo(this.found.at((position + direction) % this.found.length));
  }

  #reset(): void {
    this.#generation.next();
    clearTimeout(this.#pause);
    this.pattern = null;
    this.query = '';
    this.found = [];
    this.current = this.failure = null;
    this.progress = 'done';
  }

  #ask(text: string): void {
    const { document } = this.#reader;
    if (!document) return;
    // A space says that the last word is no prefix.
    const query = `${text} `;
    const request = { query, filters: NO_FILTERS, limit: 1, passages: MOST_BY_MEANING, typing: false, explain: false };
    this.#generation.ask(
      this.#queue,
      () => api.passagesIn(document.id, null, { ...request, mode: 'meaning', rerank: settings.rerank }),
      (passages) => {
        [this.query, this.progress] = [query, 'done'];
        this.found = passages.map(({ index, page }) => ({ index, page, nth: 0 }));
        this.goTo(this.found[0]);
      },
      (failure) => (this.failure = failure),
    );
  }

  /** Reads on from a passage, and goes to the first occurrence that is not before the passage `origin`. */
  #read(pattern: RegExp, from: number, origin: number): void {
    const { document } = this.#reader;
    if (!document) return;
    this.progress = 'reading';
    this.#generation.ask(
      this.#queue,
      () => api.passages(document.id, from, PASSAGES_A_CALL, { query: '', passage: null }),
      (passages) => {
        const ends = from + PASSAGES_A_CALL >= document.outline.passage_count;
        // The last passage comes again with the next ones, into which an occurrence may run.
        const next = ends ? Infinity : from + PASSAGES_A_CALL - 1;
        const found = [...this.found, ...occurrences(passages, pattern).filter(({ index }) => index < next)];
        this.found = found.slice(0, MOST_OCCURRENCES);
        if (found.length > MOST_OCCURRENCES) this.progress = 'cut-short';
        else if (ends) this.progress = 'done';
        else this.#read(pattern, next, origin);
        if (this.current) return;
        const ahead = this.found.find(({ index }) => index >= origin);
        this.goTo(ahead ?? (this.progress === 'reading' ? undefined : this.found[0]));
      },
      (failure) => (this.failure = failure),
    );
  }

  goTo(occurrence: Occurrence | undefined): void {
    if (!occurrence) return;
    this.current = occurrence;
    this.#reader.point({ index: occurrence.index, page: occurrence.page });
  }
}
