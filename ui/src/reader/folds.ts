// Which blocks stand in a frame, and what of them is seen while that is folded.

import type { Styled } from '../api/types/Styled';
import { textOf, type Block } from './blocks';
import { runsOf, styleOf, type StyledSpan } from './styles';

/** What a mail quotes, or a note's callout, quotation or properties. */
export type Frame = 'quoted' | Styled | undefined;

function spansOf(block: Block): StyledSpan[] {
  if (block.kind === 'place') return [];
  return block.kind === 'table'
    ? block.rows.flatMap(({ cells }) => cells.flat())
    : block.runs.flatMap(({ spans }) => spans);
}

function firstWords(block: Block): StyledSpan | undefined {
  return spansOf(block).find(({ text }) => text.trim());
}

/** Where a link between notes leads is no part of a note's text. An address on the web is. */
function isHidden(block: Block): boolean {
  const spans = spansOf(block);
  const isTargets = styleOf(firstWords(block), 'addresses') && !textOf(spans).includes(':');
  return Boolean(isTargets) && !spans.some(({ word }) => word);
}

export function inFrames(blocks: Block[]): { key: string; frame: Frame; blocks: Block[] }[] {
  const frameOf = (block: Block): Frame =>
    block.quoted ? 'quoted' : styleOf(firstWords(block), 'callout', 'quotation', 'properties');
  const shown = blocks.filter((block) => !isHidden(block));
  return runsOf(shown, frameOf).flatMap(([frame, blocks]) =>
    // Blocks in no frame keep their own keys, so that those above them can load without redrawing them.
    (frame ? [blocks] : blocks.map((block) => [block])).map((blocks) => ({ key: blocks[0]?.key ?? '', frame, blocks })),
  );
}

/** No fold hides a match, or the passage that is pointed out. */
export function mustShow(block: Block, focused: number | undefined): boolean {
  const pieces = block.kind === 'place' ? [] : block.kind === 'table' ? block.rows : block.runs;
  return (
    pieces.some(({ passage }) => passage === focused) || spansOf(block).some(({ word, meaning }) => word || meaning)
  );
}
