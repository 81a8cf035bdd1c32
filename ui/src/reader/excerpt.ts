// The few words around a match that the list of matches shows.

import type { Span } from '../api/types/Span';
import type { TextPassage } from '../api/types/TextPassage';
import { slice, textOf } from './blocks';
import type { Marked } from './styles';

/** In characters. The match stays on the first of the row's two lines. */
const LEAD = 20;
const LENGTH = 160;

/** Around the current occurrence, or else the best reason why the passage matched. */
export function excerpt({ headings, body }: TextPassage): Span[] {
  const spans: Marked<Span>[] = [...headings, { text: '\n', word: false, meaning: false }, ...body];
  const reasons = (['current', 'meaning', 'word'] as const).map((reason) => spans.findIndex((span) => span[reason]));
  const at = textOf(spans.slice(0, reasons.find((found) => found >= 0) ?? 0)).length;
  const before = textOf(spans).slice(0, at);
  // From the start of the sentence if that is near, and else from a whole word.
  const sentence = before.search(/[^.!?\n]*$/);
  const isNear = at - sentence <= LEAD;
  const from = isNear ? sentence : at - LEAD + Math.max(0, before.slice(-LEAD).search(/\s\S/));
  const shown = slice(spans, from + (/^\s*/.exec(before.slice(from))?.[0].length ?? 0), at + LENGTH);
  const marked = shown.map(({ text, word, current }) => ({ text, word: current ?? word, meaning: false }));
  return isNear ? marked : [{ text: '…', word: false, meaning: false }, ...marked];
}
