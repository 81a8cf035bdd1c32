// The question, its hits as each stage of the search brings them, and the user's place in the list.

import { api } from '../api/commands';
import type { Failure } from '../api/types/Failure';
import type { Filters } from '../api/types/Filters';
import type { Hit } from '../api/types/Hit';
import type { Mode } from '../api/types/Mode';
import type { Results } from '../api/types/Results';
import type { SearchRequest } from '../api/types/SearchRequest';
import type { Sort } from '../api/types/Sort';
import type { Stage } from '../api/types/Stage';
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
import { library } from './library.svelte';
import { reader } from './reader.svelte';
import { settings } from './settings.svelte';
import { StagedSearch, type Listener } from './stagedSearch';
import { WholeHits } from './wholeHits.svelte';

/** How often, at most, a changing library is asked again. */
export const RECHECK_MS = 1500;

export class Search {
  query = $state('');
  /** Whether the user has finished the query, so that its last word is no prefix. */
  ended = $state(false);
  like: Named | null = $state.raw(null);
  marks: HitMark[] = $state.raw([]);
  filters: Filters = $state.raw(NO_FILTERS);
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

  filterCount: number = $derived(chips(this.filters).length);
  active: boolean = $derived(this.query.trim() !== '' || this.like !== null || this.filterCount > 0);
  /** The folder that is browsed. Nothing is searched meanwhile. */
  folder: string | null = $derived.by(() => {
    const [folder] = this.filters.within;
    if (!folder || this.query.trim() || this.like || this.filterCount > 1) return null;
    return library.sources.some(({ path }) => path === this.source && isWithin(folder, path)) ? folder : null;
  });
  /** The query as it is kept, with the filters on details written into it. */
  written: string = $derived(withDetails(this.query, this.filters));
  rows: Row[] = $derived(toRows(this.results?.results ?? [], this.expanded, this.wholes.byKey));
  selectedRow: Row | undefined = $derived(this.rows.find((row) => row.key === this.selected));

  /** What the reader is to mark. There a space ends the query. */
  marked: string = $derived((this.results?.corrected ?? this.query) + (this.ended ? ' ' : ''));

  #limit = PAGE_OF_HITS;
  #search = new StagedSearch();
  /** The hits that the list is waiting for: another question's, more of these, or the blend after those by words. */
  #awaited: 'new' | 'more' | 'blend' | null = null;
  #selectFirst = false;
  #remembered = false;
  /** The last answer as it came, whatever the list made of it. */
  #latest: Hit[] = [];
  #recheckDue = false;

  get question(): Question {
    const { query, ended, like, marks, filters, source, mode, sort, expanded, selected } = this;
    return { query, ended, like, marks, filters, source, mode, sort, expanded, selected, limit: this.#limit };
  }

  get request(): SearchRequest {
    const { query, filters, sort } = this;
    return {
      query,
      filters,
      sort,
      mode: this.like ? (this.like.whole ? 'meaning' : 'hybrid') : this.mode,
      // The last word stays a prefix when typing only rests, or hits would vanish a moment after they came.
      typing: !this.ended && /\S$/.test(query),
      limit: this.#limit,
      threads: true,
      rerank: this.like?.whole ? 'off' : settings.rerank,
      explain: query.trim() !== '',
      answer: true,
      ...steering(this.marks),
    };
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
    this.#startOver('words');
    // Reading a subject can take seconds, and the hits of another question must not pass for its own meanwhile.
    if (!this.#searches || change.like) this.results = this.failure = null;
  }

  /** Repeats the search, for the final order at once. The selection stays if its hit is still there. */
  refresh(): void {
    this.#startOver('ordered');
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
    this.#start('more', 'blended', {
      show: (results) => (this.results = { ...results, results: extended(shown.results, results.results) }),
      fail: (failure) => {
        this.#limit -= PAGE_OF_HITS;
        this.#note(failure);
      },
    });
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
    if (this.#awaited === 'new' && this.selected === null) {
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
    if (this.expanded.includes(key)) this.wholes.fetch(hit, this.like?.subject ?? null, this.#plainRequest);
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
    const request: SearchRequest = { ...this.#plainRequest, limit, threads: false, sort: 'relevance' };
    return this.like ? api.similar(this.like.subject, request, null) : api.search(request);
  }

  /** Takes note that indexing has changed the library. */
  libraryChanged(): void {
    if (this.#recheckDue) return;
    this.#recheckDue = true;
    setTimeout(() => {
      this.#recheckDue = false;
      if (this.#search.running) this.libraryChanged();
      else this.#recheck();
    }, RECHECK_MS);
  }

  get #searches(): boolean {
    return this.active && this.folder === null;
  }

  /** Whether a change of order would move something from under the user. */
  get #held(): boolean {
    return this.rows.length > 0 && (this.selected !== null || this.hovered);
  }

  /** Without the slow stages. */
  get #plainRequest(): SearchRequest {
    return { ...this.request, rerank: 'off', explain: false, answer: false };
  }

  #startOver(first: Stage): void {
    this.#start('new', first, {
      show: (results) => this.#replace(results),
      fail: (failure) => {
        this.failure = failure;
        this.results = null;
      },
    });
  }

  /** The listener gets the awaited hits, or their failure. The stages after them refine the list. */
  #start(awaited: 'new' | 'more' | null, first: Stage, listener?: Listener): void {
    this.#awaited = this.#searches ? awaited : null;
    if (!this.#searches) return this.#search.cancel();
    this.#search.start(this.request, this.like?.subject ?? null, first, {
      show: (results, stage) => {
        if (listener && this.#awaited === awaited) listener.show(results, stage);
        else this.#refine(results);
        this.#awaited = stage === 'words' ? 'blend' : null;
        this.#latest = results.results;
        this.failure = null;
      },
      fail: (failure) => {
        if (listener && this.#awaited) listener.fail(failure);
        else this.#note(failure);
        this.#awaited = null;
      },
    });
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

  #refine(results: Results): void {
    const shown = this.results?.results ?? [];
    const holds = this.#held && !sameOrder(shown, results.results);
    // Stages agree on how many documents hold the words, unless the library has changed between them.
    const why = results.word_matches === this.results?.word_matches ? 'better' : 'newer';
    this.results = holds ? { ...results, results: updatedInPlace(shown, results.results) } : results;
    this.heldBack = holds ? (this.heldBack ?? why) : null;
  }

  #recheck(): void {
    if (!this.#searches || (this.heldBack && this.#held)) return;
    // A file that is the subject would be read anew each time.
    if (this.like?.subject.kind === 'file') {
      this.heldBack = 'newer';
      return;
    }
    this.#search.start({ ...this.request, explain: false, answer: false }, this.like?.subject ?? null, 'final', {
      show: (results) => this.#rechecked(results),
      fail: (failure) => this.#note(failure),
    });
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
      if (this.request.explain) this.#start(null, 'final');
    }
  }

  /** For a failure that leaves the hits on show as good as they were. */
  #note({ message }: Failure): void {
    if (this.results) this.results = { ...this.results, notice: message };
  }
}

export const search = new Search();
