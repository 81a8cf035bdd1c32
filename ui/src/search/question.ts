import type { Filters } from '../api/types/Filters';
import type { Mode } from '../api/types/Mode';
import type { Sort } from '../api/types/Sort';
import { NO_FILTERS } from './filters';
import type { HitMark } from './marks';
import type { Named } from './subjects';

/** A tall window's worth, and few enough to draw within a frame or two. */
export const PAGE_OF_HITS = 15;

/** All that is needed to come back to a search. */
export interface Question {
  query: string;
  /** Its last word is no prefix. */
  ended: boolean;
  /** What the hits are to resemble, in place of a query. */
  like: Named | null;
  marks: HitMark[];
  filters: Filters;
  /** The source whose folders are browsed while one of them is all that is asked for. */
  source: string | null;
  mode: Mode;
  sort: Sort;
  limit: number;
  expanded: string[];
  selected: string | null;
}

export const NO_QUESTION: Question = {
  query: '',
  ended: false,
  like: null,
  marks: [],
  filters: NO_FILTERS,
  source: null,
  mode: 'hybrid',
  sort: 'relevance',
  limit: PAGE_OF_HITS,
  expanded: [],
  selected: null,
};
