// Whether a document's title or its file's name tells it from the others in a list.

import type { Hit } from '../api/types/Hit';
import { fileName, trail } from '../text/paths';

export type Described = Pick<Hit, 'path' | 'member' | 'title' | 'authors'>;

export interface Names {
  /** The boldest line of its row. */
  lead: string;
  /** What else it is called, and where it is. */
  rest: string;
}

/** A word that so many titles of a list have tells none of them apart. */
const COMMON_FROM = 3;
const WORDS = new Intl.Segmenter(undefined, { granularity: 'word' });

/** Figures, and letters among them as in `2304.01v2`, say nothing of a document. */
function wordsOf(text: string): string[] {
  const pieces = [...WORDS.segment(text.toLowerCase().replace(/[_.]/g, ' '))].map(({ segment }) => segment);
  return [...new Set(pieces.filter((piece) => /^[\p{L}\p{M}'’]{2,}$/u.test(piece)))];
}

function tally(values: string[]): (value: string) => number {
  const counts = new Map<string, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return (value) => counts.get(value) ?? 0;
}

/**
 * Names the documents of a list. The title leads, unless it is as good as another's, or is a label such as
 * "Exhibit 10.2" beside a name that says more. A member keeps its title, since its file holds many.
 */
export function namesAmong(all: Described[]): (document: Described) => Names {
  const titled = tally(all.map(({ title }) => title.toLowerCase()));
  const titlesWith = tally(all.flatMap(({ title }) => wordsOf(title)));
  const named = tally(all.map(({ path }) => fileName(path)));

  function titleTells({ path, title, authors }: Described): boolean {
    const words = wordsOf(title);
    const nameWords = wordsOf(fileName(path).replace(/\.\w+$/, ''));
    const isLabel = words.length <= 1 && nameWords.length > words.length;
    // Papers on one subject share their words too, but are known by their titles.
    const common = words.filter((word) => titlesWith(word) >= COMMON_FROM);
    const isStock = !authors.length && nameWords.length > 0 && 2 * common.length > words.length;
    return titled(title.toLowerCase()) <= 1 && !isLabel && !isStock;
  }

  return (document) => {
    const { path, member, title } = document;
    const name = fileName(path);
    if (member !== null || titleTells(document)) {
      return { lead: title, rest: trail(path, member, title) };
    }
    const folder = trail(path, null, name);
    const rest = title === name ? [] : [title];
    if (named(name) > 1) return { lead: trail(path, null, ''), rest: rest.join() };
    return { lead: name, rest: [...rest, folder].filter(Boolean).join(' · ') };
  };
}
