// Fits a snippet to the few lines that its row has.

import type { Span } from '../api/types/Span';
import { slice, textOf } from '../reader/blocks';

/** Drops the start of a snippet where more than `lead` characters stand before the reason why it matched. */
export function fromReason(spans: Span[], lead: number): Span[] {
  const word = spans.findIndex((span) => span.word);
  const reason = word < 0 ? spans.findIndex((span) => span.meaning) : word;
  const before = textOf(spans.slice(0, Math.max(reason, 0)));
  if (before.length <= lead) return spans;
  const kept = before.slice(-lead).replace(/^\S*\s+|^[\udc00-\udfff]/, '');
  return [{ text: '…', word: false, meaning: false }, ...slice(spans, before.length - kept.length, Infinity)];
}
