// A hit's short answer, which Rust flags in the snippet of its first passage.

import type { PassageHit } from '../api/types/PassageHit';
import type { Quotation } from '../api/types/Quotation';
import { textOf } from '../reader/blocks';

/** Answers are found in English only. */
const SENTENCES = new Intl.Segmenter('en', { granularity: 'sentence' });

export function answerIn({ snippet }: PassageHit): string {
  return textOf(snippet.filter(({ answer }) => answer));
}

/** The answer with the rest of its sentence. */
export function quotationIn(passage: PassageHit): Quotation | null {
  const { text, snippet } = passage;
  const answer = answerIn(passage);
  if (!answer) return null;
  // What follows the answer in the snippet tells it from the same words elsewhere.
  const fromAnswer = textOf(snippet.slice(snippet.findIndex((span) => span.answer))).replace(/…$/, '');
  const start = text.indexOf(fromAnswer);
  if (start < 0) return { before: '', answer, after: '' };
  const end = start + answer.length;
  const sentences = SENTENCES.segment(text);
  const last = sentences.containing(end - 1);
  return {
    before: text.slice(sentences.containing(start)?.index, start),
    answer,
    after: text.slice(end, last && last.index + last.segment.length).trimEnd(),
  };
}
