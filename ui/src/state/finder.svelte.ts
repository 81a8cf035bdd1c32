// Finding an exact text in the document on show.

import { api } from '../api/commands';
import type { DocumentRef } from '../api/types/DocumentRef';
import type { Failure } from '../api/types/Failure';
import type { Match } from '../api/types/Match';
import { occurrences, toPattern, type Occurrence } from '../reader/occurrences';
import { Generation } from './generation';
import { LatestQueue } from './latestQueue';

/** As many as Rust gives in one call. */
export const PASSAGES_A_CALL = 500;
/** Nobody steps through more, and a large log need not be read to its end for a single letter. */
const MOST_OCCURRENCES = 5000;

/** What the finder needs of its reader. */
export interface Searched {
  document: { id: DocumentRef; outline: { passage_count: number } } | null;
  at: Match | null;
  point: (at: Match) => void;
}

export class Finder {
  open = $state(false);
  text = $state('');
  /** Goes up to ask the field to take the focus. */
  calls = $state(0);
  /** Null until there is something to find. */
  pattern: RegExp | null = $state.raw(null);
  /** Those found so far, in reading order. */
  found: Occurrence[] = $state.raw([]);
  current: Occurrence | null = $state.raw(null);
  progress: 'reading' | 'cut-short' | 'done' = $state('done');
  failure: Failure | null = $state.raw(null);

  #reader: Searched;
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
    this.#start(null);
  }

  type(text: string): void {
    this.text = text;
    this.#start(toPattern(text));
  }

  /** Goes round at either end. */
  step(direction: 1 | -1): void {
    const position = this.current ? this.found.indexOf(this.current) : -1;
    this.#goTo(this.found.at((position + direction) % this.found.length));
  }

  #start(pattern: RegExp | null): void {
    this.#generation.next();
    this.pattern = pattern;
    this.found = [];
    this.current = this.failure = null;
    this.progress = 'done';
    if (pattern) this.#read(pattern, 0, this.#reader.at?.index ?? 0);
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
        this.#goTo(ahead ?? (this.progress === 'reading' ? undefined : this.found[0]));
      },
      (failure) => (this.failure = failure),
    );
  }

  #goTo(occurrence: Occurrence | undefined): void {
    if (!occurrence) return;
    this.current = occurrence;
    this.#reader.point({ index: occurrence.index, page: occurrence.page });
  }
}
