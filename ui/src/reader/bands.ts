// The strokes of a highlighter over the words of a page.

import type { PageWord } from '../api/types/PageWord';
import type { Marked } from './styles';

export type Reason = 'passage' | 'meaning' | 'word' | 'answer' | 'current' | 'collected';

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

/** Joins the neighbours among the chosen words into pieces of lines, in either direction of writing. */
export function linesOf<Word extends Band>(words: Word[], isChosen: (word: Word) => unknown = () => true): Band[] {
  const all: Band[] = [];
  words.forEach((word, index) => {
    if (!isChosen(word)) return;
    const before = words[index - 1];
    const last = before && isChosen(before) ? all.at(-1) : undefined;
    if (last && continuesLine(last, word)) all[all.length - 1] = union(last, word);
    else all.push(union(word, word));
  });
  return all;
}

export function bands(words: Marked<PageWord>[], reason: Reason): Band[] {
  return linesOf(words, (word) => word[reason]);
}

/** The passage as one box for each column that it runs through. */
export function passageBoxes(words: PageWord[]): Band[] {
  const boxes: Band[] = [];
  for (const line of bands(words, 'passage')) {
    const last = boxes.at(-1);
    // The text goes back up only where it goes on in the next column.
    if (last && line.top + line.height > last.top + last.height - line.height) {
      boxes[boxes.length - 1] = union(last, line);
    } else boxes.push(line);
  }
  return boxes;
}

/** The word to bring into view: the place that was found, or the best reason why the focused passage matched. */
export function landmark(words: Marked<PageWord>[]): PageWord | undefined {
  const passage = words.filter((word) => word.passage);
  const first = (reason: Reason): PageWord | undefined => passage.find((word) => word[reason]);
  return first('current') ?? first('answer') ?? first('meaning') ?? first('word') ?? passage[0];
}
