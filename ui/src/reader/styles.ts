// A note's styles, laid over the spans of its passages.

import type { Span } from '../api/types/Span';
import type { Style } from '../api/types/Style';
import type { Styled } from '../api/types/Styled';
import type { TextPassage } from '../api/types/TextPassage';

/** A span or a word, which may be of the occurrence that the user is at. */
export type Marked<Piece> = Piece & { current?: boolean };

/** With the styles that cover it, the outermost first. */
export type StyledSpan = Marked<Span> & { styles?: Styled[] };

export function styleOf(span: StyledSpan | undefined, ...wanted: Style[]): Styled | undefined {
  return span?.styles?.find(({ style }) => wanted.includes(style));
}

/** Cuts the spans wherever a style starts or ends. The text keeps its length. */
export function withStyles(passage: TextPassage, all: Styled[]): TextPassage {
  const { index } = passage;
  const own = all
    .filter(({ start, end }) => start[0] <= index && index <= end[0])
    .map((styled) => ({
      styled,
      from: styled.start[0] < index ? -1 : styled.start[1],
      to: styled.end[0] > index ? Infinity : styled.end[1],
    }));
  if (!own.length) return passage;
  const edges = [...new Set(own.flatMap(({ from, to }) => [from, to]))].sort((a, b) => a - b);
  let end = 0;
  const cut = (span: Span): StyledSpan[] => {
    const start = end;
    end += span.text.length;
    const starts = [start, ...edges.filter((edge) => start < edge && edge < end)];
    return starts.map((at, position) => {
      const next = starts[position + 1] ?? end;
      const text = span.text.slice(at - start, next - start);
      // Reading joins the lines of a paragraph with a space.
      const endsLine = own.some(({ styled, from }) => styled.style === 'line' && from === next);
      const styles = own.filter(({ from, to }) => from <= at && at < to).map(({ styled }) => styled);
      return { ...span, text: endsLine ? text.replace(/ $/, '\n') : text, styles };
    });
  };
  return { ...passage, headings: passage.headings.flatMap(cut), body: passage.body.flatMap(cut) };
}

/** Neighbours that have the same `key` together. */
export function runsOf<Item, Key>(items: Item[], key: (item: Item) => Key): [Key, Item[]][] {
  const runs: [Key, Item[]][] = [];
  for (const item of items) {
    const [own, last] = [key(item), runs.at(-1)];
    if (last && last[0] === own) last[1].push(item);
    else runs.push([own, [item]]);
  }
  return runs;
}
