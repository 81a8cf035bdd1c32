// The strokes of a highlighter over the words of a page.

import type { PageWord } from '../api/types/PageWord';
import type { Marked } from './styles';

export type Reason = 'passage' | 'meaning' | 'word' | 'current';

/** In fractions of the page. */
export interface Band {
  left: number;
  top: number;
  width: number;
  height: number;
}

/** Wider than a space in justified text, in heights of the line. A column's gutter is crossed on another line. */
const WIDEST_SPACE = 2;

function continuesLine(band: Band, word: Band): boolean {
  const shared = Math.min(band.top + band.height, word.top + word.height) - Math.max(band.top, word.top);
  const gap = Math.max(word.left - band.left - band.width, band.left - word.left - word.width);
  return shared > Math.min(band.height, word.height) / 2 && gap < WIDEST_SPACE * Math.max(band.height, word.height);
}

function union(a: Band, b: Band): Band {
  const [left, top] = [Math.min(a.left, b.left), Math.min(a.top, b.top)];
  return {
    left,
    top,
    width: Math.max(a.left + a.width, b.left + b.width) - left,
    height: Math.max(a.top + a.height, b.top + b.height) - top,
  };
}

/** Joins neighbouring words that are marked for the same reason, in either direction of writing. */
export function bands(words: Marked<PageWord>[], reason: Reason): Band[] {
  const all: Band[] = [];
  words.forEach((word, index) => {
    if (!word[reason]) return;
    const last = words[index - 1]?.[reason] ? all.at(-1) : undefined;
    if (last && continuesLine(last, word)) all[all.length - 1] = union(last, word);
    else all.push(union(word, word));
  });
  return all;
}

/** The word to bring into view: the place that was found, or the best reason why the focused passage matched. */
export function landmark(words: Marked<PageWord>[]): PageWord | undefined {
  const passage = words.filter((word) => word.passage);
  const first = (reason: Reason): PageWord | undefined => passage.find((word) => word[reason]);
  return first('current') ?? first('meaning') ?? first('word') ?? passage[0];
}
