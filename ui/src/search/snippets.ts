// Fits a snippet to the few lines that its row has.

import type { Span } from '../api/types/Span';
import { slice, textOf } from '../reader/blocks';

/** Drops the start of a snippet where more than `lead` characters stand before the reason why it matched. */
export function fromReason(spans: Span[], lead: number): Span[] {
  const reasons = (['answer', 'word', 'meaning'] as const).map((reason) => spans.findIndex((span) => span[reason]));
  const before = textOf(spans.slice(0, reasons.find((at) => at >= 0) ?? 0));
  if (before.length <= lead) return spans;
  const kept = before.slice(-lead).replace(/^\S*\s+|^[\udc00-\udfff]/, '');
  return [{ text: '…', word: false, meaning: false }, ...slice(spans, before.length - kept.length, Infinity)];
}
