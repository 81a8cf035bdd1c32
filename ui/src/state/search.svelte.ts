// The query and its hits. A key gets a quick answer; a rest in typing gets a refined one.

import { api } from '../api/commands';
import type { ExportFormat } from '../api/types/ExportFormat';
import type { Failure } from '../api/types/Failure';
import type { Filters } from '../api/types/Filters';
import type { Hit } from '../api/types/Hit';
import type { Mode } from '../api/types/Mode';
import type { Results } from '../api/types/Results';
import type { SearchRequest } from '../api/types/SearchRequest';
import type { SimilarRequest } from '../api/types/SimilarRequest';
import { chips, NO_FILTERS } from '../search/filters';
import { PAGE_OF_HITS, type Question } from '../search/question';
import { extended, hitKey, sameOrder, toRows, updatedInPlace, type Row } from '../search/rows';
import type { Named } from '../search/subjects';
import { collection } from './collection.svelte';
import { Lane } from './lane';
import { reader } from './reader.svelte';
import { settings } from './settings.svelte';
import { attempt } from './toasts.svelte';
import { Turns } from './turns';

/** Longer than the gap between two keys of a steady typist. */
export const REST_MS = 250;
/** How often, at most, a changing library is asked again. */
export const RECHECK_MS = 1500;

export class Search {
  query = $state('');
  like: Named | null = $state.raw(null);
  filters: Filters = $state.raw(NO_FILTERS);
  mode: Mode = $state('hybrid');
  results: Results | null = $state.raw(null);
  failure: Failure | null = $state.raw(null);
  /** The key of the selected row. */
  selected: string | null = $state(null);
  /** The keys of the hits that show all their passages. */
  expanded: string[] = $state.raw([]);
  /** There are newer results, held back because the user is in the list. */
  outdated = $state(false);
  /** Counts the times that the list was replaced, so that it can scroll back to the top. */
  answers = $state(0);
  /** Whether the pointer has moved over the list since the last question. */
  hovered = false;

  active: boolean = $derived(this.query.trim() !== '' || this.like !== null || chips(this.filters).length > 0);
  rows: Row[] = $derived(toRows(this.results?.results ?? [], this.expanded));
  selectedRow: Row | undefined = $derived(this.rows.find((row) => row.key === this.selected));

  #limit = PAGE_OF_HITS;
  #turns = new Turns();
  /** What the answer that is on its way will do to the list. */
  #awaited: 'replace' | 'extend' | null = null;
  #selectFirst = false;
  #remembered = false;
  /** The last answer as it came, before any refining. */
  #plain: Hit[] = [];
  #quick = new Lane();
  /** A subject may take long to read, and must not hold up the next key. */
  #likening = new Lane();
  #refining = new Lane();
  #rechecking = new Lane();
  #rest: ReturnType<typeof setTimeout> | undefined;
  #recheckDue = false;

  get question(): Question {
    const { query, like, filters, mode, expanded, selected } = this;
    return { query, like, filters, mode, expanded, selected, limit: this.#limit };
  }

  /** The request behind the list as it stands once typing rests. */
  get request(): SearchRequest {
    return { ...this.#quickRequest(), explain: true, rerank: settings.value?.rerank ?? false };
  }

  /** Changes the question. What `change` does not name stays, but the list starts afresh. */
  ask(change: Partial<Question>): void {
    const question = { ...this.question, limit: PAGE_OF_HITS, expanded: [], selected: null, ...change };
    this.query = question.query;
    // Words take the place of a subject.
    this.like = question.query ? null : question.like;
    this.filters = question.filters;
    this.mode = question.mode;
    this.expanded = question.expanded;
    this.selected = question.selected;
    this.#limit = question.limit;
    this.#selectFirst = this.#remembered = this.hovered = false;
    this.outdated = false;
    reader.close();
    this.#startOver(this.#quickRequest());
    // Reading a subject can take seconds, and the hits of another question must not pass for its own meanwhile.
    if (!this.active || change.like) this.results = this.failure = null;
  }

  /** Asks the same again, for the final order at once. The selection stays if its hit is still there. */
  refresh(): void {
    this.#startOver(this.request);
    this.outdated = false;
  }

  more(): void {
    const shown = this.results;
    if (!shown?.more || this.#awaited) return;
    this.#limit += PAGE_OF_HITS;
    this.#send(
      'extend',
      this.#quickRequest(),
      (results) => (this.results = { ...results, results: extended(shown.results, results.results) }),
      (failure) => {
        this.#limit -= PAGE_OF_HITS;
        this.#note(failure);
      },
    );
  }

  select(row: Row): void {
    this.selected = row.key;
    reader.open(row.hit, row.passage, this.query);
    if (!this.#remembered) void collection.remember(this.query, this.filters);
    this.#remembered = true;
  }

  deselect(): void {
    this.selected = null;
    reader.close();
  }

  /** Moves the selection by so many rows. Ahead of a new list, it waits for that list's first row. */
  move(step: number): void {
    if (this.#awaited === 'replace' && this.selected === null) {
      this.#selectFirst = true;
      return;
    }
    const at = this.rows.findIndex((row) => row.key === this.selected);
    const row = this.rows[Math.max(0, Math.min(at + step, this.rows.length - 1))];
    if (row && row.key !== this.selected) this.select(row);
  }

  /** Shows or hides a hit's further passages. */
  toggle(hit: Hit): void {
    const key = hitKey(hit);
    this.expanded = this.expanded.includes(key)
      ? this.expanded.filter((other) => other !== key)
      : [...this.expanded, key];
    if (this.selected?.startsWith(`${key}-`)) this.selected = key;
  }

  /** The hits beyond those in the list too. */
  fetchUpTo(limit: number): Promise<Results> {
    return this.#fetch({ ...this.#quickRequest(), limit });
  }

  export(format: ExportFormat): Promise<boolean> {
    const similar = this.#similar(this.request);
    const done = similar ? api.exportSimilar(similar, format) : api.exportResults(this.request, format);
    return attempt(done, 'Results exported');
  }

  /** Takes note that indexing has changed the library. */
  libraryChanged(): void {
    if (this.#recheckDue) return;
    this.#recheckDue = true;
    setTimeout(() => {
      this.#recheckDue = false;
      if (this.#awaited) return this.libraryChanged();
      if (!this.active || (this.outdated && this.#held)) return;
      // A file that is the subject would be read anew each time.
      if (this.like?.subject.kind === 'file') this.outdated = true;
      else this.#aside(this.#rechecking, this.#quickRequest(), (results) => this.#rechecked(results));
    }, RECHECK_MS);
  }

  /** Whether a change of order would move something from under the user. */
  get #held(): boolean {
    return this.rows.length > 0 && (this.selected !== null || this.hovered);
  }

  #quickRequest(): SearchRequest {
    const { query, filters, mode } = this;
    // The last word stays a prefix when typing rests, or hits would vanish a moment after they came.
    return { query, filters, mode, limit: this.#limit, typing: /\S$/.test(query), rerank: false, explain: false };
  }

  #fetch(request: SearchRequest): Promise<Results> {
    const similar = this.#similar(request);
    return similar ? api.similar(similar) : api.search(request);
  }

  #similar({ limit, filters }: SearchRequest): SimilarRequest | null {
    return this.like && { to: this.like.subject, limit, filters };
  }

  #startOver(request: SearchRequest): void {
    this.#send(
      'replace',
      request,
      (results) => this.#replace(results),
      (failure) => {
        this.failure = failure;
        this.results = null;
      },
    );
  }

  #send(
    purpose: 'replace' | 'extend',
    request: SearchRequest,
    show: (results: Results) => void,
    fail: (failure: Failure) => void,
  ): void {
    this.#turns.next();
    clearTimeout(this.#rest);
    this.#awaited = this.active ? purpose : null;
    if (!this.active) return;
    this.#turns.ask(
      this.like ? this.#likening : this.#quick,
      () => this.#fetch(request),
      (results) => {
        this.#awaited = this.failure = null;
        this.#plain = results.results;
        show(results);
        if (!request.explain) this.#refineAtRest();
      },
      (failure) => {
        this.#awaited = null;
        fail(failure);
      },
    );
  }

  #replace(results: Results): void {
    this.results = results;
    this.outdated = false;
    this.answers += 1;
    const row = this.#selectFirst ? this.rows[0] : this.selectedRow;
    this.#selectFirst = false;
    // A refresh leaves the reader where the user has got to.
    if (!row) this.deselect();
    else if (!reader.document) this.select(row);
  }

  #refineAtRest(): void {
    clearTimeout(this.#rest);
    // With no hits there is still a suggestion to ask for.
    if (!this.query.trim()) return;
    this.#rest = setTimeout(
      () => this.#aside(this.#refining, this.request, (results) => this.#refined(results)),
      REST_MS,
    );
  }

  #refined(results: Results): void {
    const shown = this.results?.results ?? [];
    if (this.#held && !sameOrder(shown, results.results)) {
      this.results = { ...results, results: updatedInPlace(shown, results.results) };
      this.outdated = true;
    } else {
      this.results = results;
    }
  }

  #rechecked(results: Results): void {
    if (this.results && sameOrder(this.#plain, results.results)) {
      this.results = { ...results, results: this.results.results, suggestion: this.results.suggestion };
    } else if (this.results && this.#held) {
      this.results = { ...this.results, notice: results.notice };
      this.outdated = true;
    } else {
      this.#plain = results.results;
      this.results = results;
      this.failure = null;
      this.outdated = false;
      this.#refineAtRest();
    }
  }

  /** Asks without holding up the next key. */
  #aside(lane: Lane, request: SearchRequest, show: (results: Results) => void): void {
    this.#turns.ask(
      lane,
      () => this.#fetch(request),
      show,
      (failure) => this.#note(failure),
    );
  }

  /** For a failure that leaves the hits on show as good as they were. */
  #note({ message }: Failure): void {
    if (this.results) this.results = { ...this.results, notice: message };
  }
}

export const search = new Search();
