// Where an exact text stands in passages, and among the words of a page.

import type { Match } from '../api/types/Match';
import type { PageWord } from '../api/types/PageWord';
import type { Span } from '../api/types/Span';
import type { TextPassage } from '../api/types/TextPassage';
import { textOf, UNSPACED } from './blocks';
import type { Marked } from './styles';

/** One place of the text: the passage in which it starts, and how many start there before it. */
export interface Occurrence extends Match {
  nth: number;
}

/** The part of an occurrence that lies in one piece of a text. */
interface Overlap {
  from: number;
  to: number;
  /** The piece in which the occurrence starts, and how many start there before it. */
  piece: number;
  nth: number;
}

/** Signs that are typed one way and printed another. */
const ALIKE = ["'‘’ʼ", '"“”„', '-‐‑–'];
const LIGATURES: Record<string, string> = { ffi: 'ﬃ', ffl: 'ﬄ', ff: 'ﬀ', fi: 'ﬁ', fl: 'ﬂ' };
/** A page may break a word at a line's end. */
const HYPHENATION = '(?:[-\\u00ad]\\n|\\u00ad)?';

function letterPattern(letter: string): string {
  if (/^\s/.test(letter)) return '\\s+';
  const ligature = LIGATURES[letter.toLowerCase()];
  if (ligature) return `(?:${[...letter].join(HYPHENATION)}|${ligature})`;
  const literal = letter.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');
  const alike = ALIKE.find((signs) => signs.includes(letter));
  if (alike) return `[${alike}]`;
  return letter === letter.normalize('NFD') ? literal : `(?:${literal}|${letter.normalize('NFD')})`;
}

/** Finds the text in any letter case, however it is wrapped. Null where there is nothing to find. */
export function toPattern(text: string): RegExp | null {
  if (!text.trim()) return null;
  const letters = text.normalize('NFC').match(/\s+|ff[il]|f[fil]|./giu) ?? [];
  const joint = (before: string): string => (before === '-' || UNSPACED.test(before) ? '\\n?' : HYPHENATION);
  const joined = letters.map((letter, at) => (at ? joint(letters[at - 1] ?? '') : '') + letterPattern(letter));
  return new RegExp(joined.join(''), 'giu');
}

/** For each piece of a text, what it holds of the occurrences. One may run over several pieces. */
function overlaps(pieces: string[], pattern: RegExp): Overlap[][] {
  const all = pieces.map((): Overlap[] => []);
  const length = (piece: number): number => pieces[piece]?.length ?? Infinity;
  let [piece, start, nth] = [0, 0, 0];
  for (const { index, 0: found } of pieces.join('').matchAll(pattern)) {
    while (start + length(piece) <= index) [start, piece, nth] = [start + length(piece), piece + 1, 0];
    const end = index + found.length;
    for (let [next, at] = [piece, start]; at < end; at += length(next++))
      all[next]?.push({ from: Math.max(0, index - at), to: Math.min(length(next), end - at), piece, nth });
    nth += 1;
  }
  return all;
}

function inPassages(passages: TextPassage[], pattern: RegExp): Overlap[][] {
  return overlaps(
    passages.map(({ headings, body }) => `${textOf(headings)}\n${textOf(body)}\n`),
    pattern,
  );
}

/** In reading order. The passages must follow each other. */
export function occurrences(passages: TextPassage[], pattern: RegExp): Occurrence[] {
  const found = inPassages(passages, pattern);
  return passages.flatMap(({ index, page }, own) =>
    (found[own] ?? []).filter(({ piece }) => piece === own).map(({ nth }) => ({ index, page, nth })),
  );
}

/** The passages with the occurrences marked, and nothing else. */
export function markPassages(passages: TextPassage[], pattern: RegExp, current: Occurrence | null): TextPassage[] {
  const found = inPassages(passages, pattern);
  return passages.map((passage, own) => {
    const mark = (text: string, offset: number): Marked<Span>[] => {
      const spans: Marked<Span>[] = [];
      let done = 0;
      const take = (upTo: number, word: boolean, current: boolean): void => {
        const part = text.slice(done, Math.max(done, upTo - offset));
        done += part.length;
        if (part) spans.push({ text: part, word, meaning: false, current });
      };
      for (const { from, to, piece, nth } of found[own] ?? []) {
        take(from, false, false);
        take(to, true, passages[piece]?.index === current?.index && nth === current?.nth);
      }
      take(Infinity, false, false);
      return spans;
    };
    const headings = textOf(passage.headings);
    return { ...passage, headings: mark(headings, 0), body: mark(textOf(passage.body), headings.length + 1) };
  });
}

export function unmarked(passage: TextPassage): TextPassage {
  const plain = (spans: Span[]): Span[] => [{ text: textOf(spans), word: false, meaning: false }];
  return { ...passage, headings: plain(passage.headings), body: plain(passage.body) };
}

/** The words of a page with the occurrences marked. `nth` singles one out, among those in the focused passage. */
export function markWords(words: PageWord[], pattern: RegExp, nth: number | null): Marked<PageWord>[] {
  const found = overlaps(
    words.map(({ text }) => text),
    pattern,
  );
  const inFocus = found.flatMap((own, word) => own.filter(({ piece }) => piece === word && words[word]?.passage));
  const wanted = nth === null ? undefined : inFocus[nth];
  return words.map((word, own) => ({
    ...word,
    word: Boolean(found[own]?.length),
    meaning: false,
    current: found[own]?.some(({ piece, nth }) => piece === wanted?.piece && nth === wanted.nth),
  }));
}
