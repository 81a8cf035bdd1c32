// Where the user is, and the way back.

import type { Filters } from '../api/types/Filters';
import { NO_FILTERS } from '../search/filters';
import { withMark, type HitMark } from '../search/marks';
import { NO_QUESTION, type Question } from '../search/question';
import type { Named } from '../search/subjects';
import { search } from './search.svelte';

export type PageName =
  'search' | 'tables' | 'duplicates' | 'compare' | 'map' | 'collection' | 'problems' | 'models' | 'settings' | 'about';

interface Visit {
  page: PageName;
  question: Question;
}

const MOST_VISITS = 100;

export class Navigation {
  page: PageName = $state('search');
  showsFilters = $state(false);
  showsShortcuts = $state(false);
  /** Goes up to ask the search box to take the focus. */
  boxCalls = $state(0);
  behind: Visit[] = $state.raw([]);
  ahead: Visit[] = $state.raw([]);

  /** Whether the page has a list of hits and a reader. */
  showsHits: boolean = $derived(this.page === 'search' || this.page === 'map');

  go(page: PageName): void {
    if (page === this.page) return;
    this.#leave();
    this.page = page;
  }

  focusBox(): void {
    this.boxCalls += 1;
  }

  /** The map has its own use for a search, so the user stays there. */
  toSearchBox(): void {
    if (!this.showsHits) this.go('search');
    this.focusBox();
  }

  /** Edits the search. Only one that led to a hit is worth coming back to, so keys do not fill the history. */
  edit(change: Partial<Question>): void {
    if (!this.showsHits || search.selected !== null) this.#leave();
    if (!this.showsHits) this.page = 'search';
    search.ask(change);
  }

  /** Has the list follow the selected hit, or leave it out. */
  steer(side: HitMark['side']): void {
    if (!search.selectedRow || !search.query.trim()) return;
    this.edit({ marks: withMark(search.marks, search.selectedRow, side) });
    this.focusBox();
  }

  /** Starts another search. */
  find(query: string, filters: Filters): void {
    this.#leave();
    this.page = 'search';
    search.ask({ ...NO_QUESTION, query, ended: true, filters, mode: search.mode });
    this.focusBox();
  }

  /** Opens the folders of a source. The one that is chosen there is the scope of what is typed next. */
  browse(source: string): void {
    this.#leave();
    this.page = 'search';
    search.ask({ ...NO_QUESTION, source, filters: { ...NO_FILTERS, within: [source] }, mode: search.mode });
    this.focusBox();
  }

  toggleSort(): void {
    if (search.active && !search.folder) this.edit({ sort: search.sort === 'date' ? 'relevance' : 'date' });
  }

  /** Starts a search for what resembles a document or some text. */
  findLike(like: Named): void {
    this.#leave();
    if (!this.showsHits) this.page = 'search';
    search.ask({ ...NO_QUESTION, like, mode: search.mode });
    this.focusBox();
  }

  toSearch(): void {
    this.go('search');
    this.focusBox();
  }

  back(): void {
    const visit = this.behind.at(-1);
    if (!visit) return;
    this.behind = this.behind.slice(0, -1);
    this.ahead = [...this.ahead, this.#here];
    this.#restore(visit);
  }

  forward(): void {
    const visit = this.ahead.at(-1);
    if (!visit) return;
    this.ahead = this.ahead.slice(0, -1);
    this.behind = [...this.behind, this.#here];
    this.#restore(visit);
  }

  reset(): void {
    this.behind = [];
    this.ahead = [];
    this.showsFilters = false;
    this.page = 'search';
    search.ask(NO_QUESTION);
    this.focusBox();
  }

  get #here(): Visit {
    return { page: this.page, question: search.question };
  }

  #leave(): void {
    this.behind = [...this.behind, this.#here].slice(-MOST_VISITS);
    this.ahead = [];
  }

  #restore({ page, question }: Visit): void {
    this.page = page;
    if (JSON.stringify(question) !== JSON.stringify(search.question)) search.ask(question);
    if (page === 'search') this.focusBox();
  }
}

export const navigation = new Navigation();
