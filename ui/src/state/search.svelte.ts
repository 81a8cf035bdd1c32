// The query and its hits. They come in stages, each shown when it is ready: by words alone if the model is slow, the
// blend, the reranker's order once typing pauses, and last the snippets that explain them.

import { api } from '../api/commands';
import type { DetailFilter } from '../api/types/DetailFilter';
import type { ExportFormat } from '../api/types/ExportFormat';
import type { Failure } from '../api/types/Failure';
import type { Filters } from '../api/types/Filters';
import type { Hit } from '../api/types/Hit';
import type { Mode } from '../api/types/Mode';
import type { Results } from '../api/types/Results';
import type { SearchRequest } from '../api/types/SearchRequest';
import type { Sort } from '../api/types/Sort';
import { withDetails } from '../search/details';
import { chips, NO_FILTERS } from '../search/filters';
import { steering, type HitMark } from '../search/marks';
import { PAGE_OF_HITS, type Question } from '../search/question';
import {
  extended,
  hitKey,
  PASSAGES_A_HIT,
  sameOrder,
  toRows,
  updatedInPlace,
  withPassagesOf,
  type Row,
} from '../search/rows';
import type { Named } from '../search/subjects';
import { isWithin } from '../text/paths';
import { collection } from './collection.svelte';
import { LatestQueue } from './latestQueue';
import { library } from './library.svelte';
import { reader } from './reader.svelte';
import { settings } from './settings.svelte';
import { attempt } from './toasts.svelte';
import { WholeHits } from './wholeHits.svelte';
import { Generation } from './generation';

/** A loaded model answers sooner, so the list does not flicker between two rankings with every key. */
export const WORDS_MS = 100;
/** After the last key. It leaves the reranker most of the half second in which its order is due. */
export const RERANK_MS = 150;
/** Longer than the gap between two keys of a steady typist. */
export const REST_MS = 250;
/** How often, at most, a changing library is asked again. */
export const RECHECK_MS = 1500;

export class Search {
  query = $state('');
  /** Whether the user has finished the query, so that its last word is no prefix. */
  ended = $state(false);
  like: Named | null = $state.raw(null);
  marks: HitMark[] = $state.raw([]);
  filters: Filters = $state.raw(NO_FILTERS);
  details: DetailFilter[] = $state.raw([]);
  source: string | null = $state(null);
  mode: Mode = $state('hybrid');
  sort: Sort = $state('relevance');
  results: Results | null = $state.raw(null);
  failure: Failure | null = $state.raw(null);
  /** The key of the selected row. */
  selected: string | null = $state(null);
  /** The keys of the hits that show their further passages. */
  expanded: string[] = $state.raw([]);
  wholes = new WholeHits();
  /** The results that are held back because the user is in the list: a changed library's, or a later stage's. */
  heldBack: 'newer' | 'better' | null = $state(null);
  /** Counts the times that the list was replaced, so that it can scroll back to the top. */
  answers = $state(0);
  /** Whether the pointer has moved over the list since the last question. */
  hovered = false;

  filterCount: number = $derived(chips(this.filters).length + this.details.length);
  active: boolean = $derived(this.query.trim() !== '' || this.like !== null || this.filterCount > 0);
  /** The folder that is browsed. Nothing is searched meanwhile. */
  folder: string | null = $derived.by(() => {
    const [folder] = this.filters.within;
    if (!folder || this.query.trim() || this.like || this.filterCount > 1) return null;
    return library.sources.some(({ path }) => path === this.source && isWithin(folder, path)) ? folder : null;
  });
  /** The query as it is kept, with the filters on details written into it. */
  written: string = $derived(withDetails(this.query, this.details));
  rows: Row[] = $derived(toRows(this.results?.results ?? [], this.expanded, this.wholes.byKey));
  selectedRow: Row | undefined = $derived(this.rows.find((row) => row.key === this.selected));

  /** What the reader is to mark. There a space ends the query. */
  marked: string = $derived((this.results?.corrected ?? this.query) + (this.ended ? ' ' : ''));

  #limit = PAGE_OF_HITS;
  #generation = new Generation();
  /** What the answer that is on its way will do to the list. */
  #awaited: 'replace' | 'refine' | 'extend' | null = null;
  #askedAt = 0;
  /** How many searches Rust is working on. */
  #running = 0;
  #selectFirst = false;
  #remembered = false;
  /** The last answer as it came, whatever the list made of it. */
  #latest: Hit[] = [];
  #quick = new LatestQueue();
  #wordsQueue = new LatestQueue();
  /** A subject may take long to read, and must not hold up the next key. */
  #similarQueue = new LatestQueue();
  #refining = new LatestQueue();
  #rechecking = new LatestQueue();
  #nextStage: ReturnType<typeof setTimeout> | undefined;
  #recheckDue = false;

  get question(): Question {
    const { query, ended, like, marks, filters, details, source, mode, sort, expanded, selected } = this;
    return { query, ended, like, marks, filters, details, source, mode, sort, expanded, selected, limit: this.#limit };
  }

  /** The request behind the list as it stands once typing rests. */
  get request(): SearchRequest {
    return { ...this.#rankedRequest(), explain: true };
  }

  /** Changes the question. What `change` does not name stays, but the list starts afresh. */
  ask(change: Partial<Question>): void {
    const question = { ...this.question, limit: PAGE_OF_HITS, expanded: [], selected: null, ...change };
    this.query = question.query;
    this.ended = change.ended ?? (this.ended && change.query === undefined);
    // Words take the place of a subject.
    this.like = question.query ? null : question.like;
    // Marks steer a query, and go with it.
    this.marks = question.query ? question.marks : [];
    this.filters = question.filters;
    this.details = question.details;
    this.source = question.source;
    this.mode = question.mode;
    this.sort = this.active ? question.sort : 'relevance';
    this.wholes.forget();
    this.expanded = question.expanded;
    this.selected = question.selected;
    this.#limit = question.limit;
    this.#selectFirst = this.#remembered = this.hovered = false;
    this.heldBack = null;
    reader.close();
    this.#startOver(this.#quickRequest());
    this.#wordsMeanwhile();
    // Reading a subject can take seconds, and the hits of another question must not pass for its own meanwhile.
    if (!this.#searches || change.like) this.results = this.failure = null;
  }

  /** Asks the same again, for the final order at once. The selection stays if its hit is still there. */
  refresh(): void {
    this.#startOver(this.#rankedRequest());
    this.heldBack = null;
  }

  /** Ends the query, and selects the first hit of its final order. */
  end(): void {
    if (!this.query.trim()) return this.move(1);
    this.ended = this.#selectFirst = true;
    this.refresh();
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
    reader.open(row.hit, row.passage, this.marked);
    if (!this.#remembered) void collection.remember(this.written, this.filters);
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
    if (this.expanded.includes(key)) this.wholes.fetch(hit, this.like?.subject ?? null, this.#quickRequest());
  }

  /** Goes from a hit's best passage to its best few, to all of them, and back. */
  unfold(hit: Hit): void {
    const key = hitKey(hit);
    const whole = this.expanded.includes(key) ? this.wholes.byKey[key] : undefined;
    const hasMore = whole?.passages
      ? this.rows.some((row) => row.inAll && hitKey(row.hit) === key)
      : whole?.shown === false && hit.passages.length >= PASSAGES_A_HIT;
    if (hasMore) this.wholes.show(hit);
    else this.toggle(hit);
  }

  /** The hits beyond those in the list too, and each mail of a thread. */
  fetchUpTo(limit: number): Promise<Results> {
    return this.#call({ ...this.#quickRequest(), limit, threads: false, sort: 'relevance' }, null);
  }

  export(format: ExportFormat, change: Partial<SearchRequest> = {}): Promise<boolean> {
    const request = { ...this.request, ...change };
    const done = this.like
      ? api.exportSimilar(this.like.subject, { ...request, explain: false }, format)
      : api.exportResults(request, format);
    return attempt(done, 'Results exported');
  }

  /** Takes note that indexing has changed the library. */
  libraryChanged(): void {
    if (this.#recheckDue) return;
    this.#recheckDue = true;
    setTimeout(() => {
      this.#recheckDue = false;
      if (this.#awaited) return this.libraryChanged();
      if (!this.#searches || (this.heldBack && this.#held)) return;
      // A file that is the subject would be read anew each time.
      if (this.like?.subject.kind === 'file') this.heldBack = 'newer';
      else this.#aside(this.#rechecking, this.#rankedRequest(), (results) => this.#rechecked(results));
    }, RECHECK_MS);
  }

  get #searches(): boolean {
    return this.active && this.folder === null;
  }

  /** Whether a change of order would move something from under the user. */
  get #held(): boolean {
    return this.rows.length > 0 && (this.selected !== null || this.hovered);
  }

  #quickRequest(): SearchRequest {
    const { query, filters, details, sort } = this;
    const mode = this.like ? 'meaning' : this.mode;
    // The last word stays a prefix when typing only rests, or hits would vanish a moment after they came.
    const typing = !this.ended && /\S$/.test(query);
    const asked = { query, filters, details, mode, sort, typing, ...steering(this.marks) };
    return { ...asked, limit: this.#limit, threads: true, rerank: false, explain: false };
  }

  #rankedRequest(): SearchRequest {
    return { ...this.#quickRequest(), rerank_if_able: settings.reranks && !this.like };
  }

  /** A call of no generation is never cancelled. */
  #call(request: SearchRequest, generation: number | null): Promise<Results> {
    if (!this.like) return api.search(request, generation);
    return api.searchLike(this.like.subject, request, generation);
  }

  async #fetch(request: SearchRequest): Promise<Results> {
    this.#running += 1;
    try {
      return await this.#call(request, this.#generation.number);
    } finally {
      this.#running -= 1;
    }
  }

  #startOver(request: SearchRequest): void {
    this.#send(
      'replace',
      request,
      (results) => (this.#awaited === 'refine' ? this.#refined(results) : this.#replace(results)),
      (failure) => {
        this.failure = failure;
        this.results = null;
      },
    );
  }

  /** Shows the hits by words if the blend keeps the user waiting, as it does while the model loads. */
  #wordsMeanwhile(): void {
    if (this.mode !== 'hybrid' || !this.query.trim()) return;
    const show = (results: Results): void => {
      if (this.#awaited !== 'replace' || !results.results.length) return;
      this.#awaited = 'refine';
      this.failure = null;
      this.#replace(results);
    };
    const ask = (): void => this.#aside(this.#wordsQueue, { ...this.#quickRequest(), mode: 'words' }, show);
    this.#nextStage = setTimeout(ask, WORDS_MS);
  }

  #send(
    purpose: 'replace' | 'extend',
    request: SearchRequest,
    show: (results: Results) => void,
    fail: (failure: Failure) => void,
  ): void {
    this.#generation.next();
    if (this.#running) void attempt(api.cancelSearches(this.#generation.number));
    clearTimeout(this.#nextStage);
    this.#askedAt = performance.now();
    this.#awaited = this.#searches ? purpose : null;
    if (!this.#searches) return;
    this.#generation.ask(
      this.like ? this.#similarQueue : this.#quick,
      () => this.#fetch(request),
      (results) => {
        show(results);
        this.#awaited = this.failure = null;
        this.#latest = results.results;
        this.#goOnFrom(request);
      },
      (failure) => {
        clearTimeout(this.#nextStage);
        this.#awaited = null;
        fail(failure);
      },
    );
  }

  #replace(results: Results): void {
    this.results = results;
    this.heldBack = null;
    this.answers += 1;
    const row = this.#selectFirst ? this.rows[0] : this.selectedRow;
    this.#selectFirst = false;
    // A refresh leaves the reader where the user has got to.
    if (!row) this.deselect();
    else if (!reader.document) this.select(row);
  }

  /** Asks for the stage after the one that has just been answered. */
  #goOnFrom(answered: SearchRequest): void {
    clearTimeout(this.#nextStage);
    // With no hits there is still a suggestion to ask for.
    if (answered.explain || !this.query.trim()) return;
    const reranks = settings.reranks && !answered.rerank_if_able;
    const request = reranks ? this.#rankedRequest() : this.request;
    const show = (results: Results): void => {
      this.#latest = results.results;
      this.#refined(results);
      this.#goOnFrom(request);
    };
    const wait = this.#askedAt + (reranks ? RERANK_MS : REST_MS) - performance.now();
    this.#nextStage = setTimeout(() => this.#aside(this.#refining, request, show), Math.max(0, wait));
  }

  #refined(results: Results): void {
    const shown = this.results?.results ?? [];
    const holds = this.#held && !sameOrder(shown, results.results);
    // Stages agree on how many documents hold the words, unless the library has changed between them.
    const why = results.word_matches === this.results?.word_matches ? 'better' : 'newer';
    this.results = holds ? { ...results, results: updatedInPlace(shown, results.results) } : results;
    this.heldBack = holds ? (this.heldBack ?? why) : null;
  }

  #rechecked(results: Results): void {
    if (this.results && sameOrder(this.#latest, results.results)) {
      const hits = withPassagesOf(this.results.results, results.results);
      this.results = { ...results, results: hits, suggestion: this.results.suggestion };
    } else if (this.results && this.#held) {
      this.results = { ...this.results, notice: results.notice };
      this.heldBack = 'newer';
    } else {
      this.#latest = results.results;
      this.results = results;
      this.failure = this.heldBack = null;
      this.#goOnFrom(this.#rankedRequest());
    }
  }

  /** Asks without holding up the next key. */
  #aside(queue: LatestQueue, request: SearchRequest, show: (results: Results) => void): void {
    this.#generation.ask(
      queue,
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
