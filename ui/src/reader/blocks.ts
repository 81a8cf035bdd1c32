// Passages, put back together into headings, paragraphs and tables.

import type { Span } from '../api/types/Span';
import type { TextPassage } from '../api/types/TextPassage';
import { hasSlides } from '../text/format';
import { runsOf, styleOf, type StyledSpan } from './styles';

/** The text of one passage within a block. */
export interface Run {
  passage: number;
  spans: Span[];
}

export type Block = { key: string; quoted?: boolean } & (
  | { kind: 'place'; text: string }
  | { kind: 'heading' | 'title' | 'paragraph' | 'code' | 'headers'; runs: Run[] }
  | { kind: 'table'; rows: { passage: number; cells: Span[][] }[] }
);

/** Text that starts in a script which puts no space between sentences. */
export const UNSPACED = /^[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/u;

export function textOf(spans: Span[]): string {
  return spans.map((span) => span.text).join('');
}

/** Like `String.slice`, keeping the marks. */
export function slice<Piece extends Span>(spans: Piece[], from: number, to: number): Piece[] {
  let end = 0;
  return spans.flatMap((span) => {
    const start = end;
    end += span.text.length;
    const text = span.text.slice(Math.max(0, from - start), Math.max(0, to - start));
    return text ? [{ ...span, text }] : [];
  });
}

/** Like `String.split`, keeping each piece's marks, also where a separator straddles two spans. */
export function split(spans: Span[], separator: RegExp): Span[][] {
  const text = textOf(spans);
  let from = 0;
  const pieces = [...text.matchAll(separator)].map((match) => {
    const piece = slice(spans, from, match.index);
    from = match.index + match[0].length;
    return piece;
  });
  return [...pieces, slice(spans, from, text.length)];
}

function filled(pieces: Span[][]): Span[][] {
  return pieces.filter((piece) => textOf(piece).trim());
}

/** A tab that only indents a line is code, not a cell's edge. */
function isTable(spans: Span[]): boolean {
  const lines = textOf(spans).trim().split('\n');
  return lines.filter((line) => /\S\t/.test(line)).length > lines.length / 2;
}

/** The bullet, letter or number of a list's item or a clause. */
const ITEM = /^(?:[-*•]|\(?\w{1,4}\)|\d{1,2}\.[\d.]*|[a-z]\.)\s/;

/** A line that was cut at a fixed width, in mid-sentence, and is not followed by a list's item or a quotation. */
const HARD_WRAP = /^(.{50,}[^\n.!?:])\n(?!\s*(?:[-*•>]|\d+[.)]))/gm;

/** Undoes the wrapping of mail and plain text, which would be wrapped a second time in a narrow pane. */
export function reflowed(spans: Span[]): Span[] {
  const text = textOf(spans).replace(HARD_WRAP, '$1 ');
  let end = 0;
  return spans.map((span) => ({ ...span, text: text.slice(end, (end += span.text.length)) }));
}

/** A short mail shares its first passage with its headers, whichever of the two gives that its kind. */
function opensMail({ index, body }: TextPassage): boolean {
  return index === 0 && /^From: .*\n(To|Cc|Date): /.test(textOf(body));
}

/** A callout's title apart from the rest of its paragraph. */
function titleApart(spans: Span[]): Span[][] {
  const length = textOf(spans.filter((span) => styleOf(span, 'callout-title'))).length;
  if (!styleOf(spans[0], 'callout-title')) return [spans];
  return [slice(spans, 0, length), ...split(slice(spans, length, Infinity), /^\s+/g)];
}

/** A passage's paragraphs, tables and code, and whether each is preformatted. */
function piecesOf(passage: TextPassage): [Span[], boolean][] {
  const paragraphs = (spans: Span[], preformatted: boolean): [Span[], boolean][] =>
    filled(split(spans, /\n{2,}/g).flatMap(titleApart)).map((piece) => [piece, preformatted]);
  const body: StyledSpan[] = passage.body;
  // A passage has one kind, though a scrap of code may have joined its prose. A note's styles tell them apart.
  if (body.some(({ styles }) => styles))
    return runsOf(body, (span) => styleOf(span, 'code-block')).flatMap(([code, spans]) =>
      code ? [[spans, true]] : paragraphs(spans, false),
    );
  const preformatted = passage.preformatted && !opensMail(passage);
  const pieces = paragraphs(body, preformatted);
  const endsInTable = isTable(pieces.at(-1)?.[0] ?? []);
  if (preformatted && !isTable(body) && !endsInTable) return [[body, true]];
  return pieces.map(([spans]) => [spans, preformatted && !isSentence(spans)]);
}

/** What introduces a table is prose, though it shares the table's passage. */
function isSentence(spans: Span[]): boolean {
  return /^[^\t\n]+[.:]$/.test(textOf(spans));
}

function placeName(passage: TextPassage, fileType: string): string | null {
  if (passage.page === null) return passage.section;
  return `${hasSlides(fileType) ? 'Slide' : 'Page'} ${passage.page_label ?? passage.page}`;
}

export function toBlocks(passages: TextPassage[], fileType: string): Block[] {
  const blocks: Block[] = [];
  let lastPlace: string | null = null;
  for (const passage of passages) {
    const { index, continues, quoted } = passage;
    const hasHeaders = opensMail(passage);
    let made = 0;
    const key = (): string => `${index}-${made++}`;
    const place = placeName(passage, fileType);
    const headings = filled(split(passage.headings, /\n/g));
    if (place && place !== lastPlace && !headings.some((spans) => textOf(spans) === place)) {
      blocks.push({ key: key(), kind: 'place', text: place });
    }
    lastPlace = place;
    for (const spans of headings) blocks.push({ key: key(), kind: 'heading', runs: [{ passage: index, spans }] });

    piecesOf(passage).forEach(([spans, preformatted], position) => {
      const before = position === 0 ? blocks.at(-1) : undefined;
      if (isTable(spans) && !styleOf(spans[0], 'code-block')) {
        const rows = filled(split(spans, /\n/g)).map((line) => ({ passage: index, cells: split(line, /\t/g) }));
        if (before?.kind === 'table') before.rows.push(...rows);
        else blocks.push({ key: key(), quoted, kind: 'table', rows });
        return;
      }
      const goesOnWithHeaders = continues && before?.kind === 'headers';
      const prose = styleOf(spans[0], 'callout-title') ? 'title' : 'paragraph';
      const kind = (hasHeaders && position === 0) || goesOnWithHeaders ? 'headers' : preformatted ? 'code' : prose;
      const text = kind === 'paragraph' ? reflowed(spans) : spans;
      if (continues && before?.kind === kind) {
        const joint = {
          text: kind !== 'paragraph' || ITEM.test(textOf(spans)) ? '\n' : UNSPACED.test(textOf(spans)) ? '' : ' ',
          word: false,
          meaning: false,
        };
        before.runs.push({ passage: index, spans: [joint, ...text] });
      } else blocks.push({ key: key(), quoted, kind, runs: [{ passage: index, spans: text }] });
    });
  }
  return blocks;
}
