// What a cell says, and where it leads.

import type { Cell } from '../api/types/Cell';
import type { CellRef } from '../api/types/CellRef';
import type { DocumentRef } from '../api/types/DocumentRef';
import type { Match } from '../api/types/Match';
import type { Quotation } from '../api/types/Quotation';
import { number } from '../text/format';

/** A document keeps its row when its file moves. */
export function rowKey({ document }: DocumentRef): string {
  return `${document}`;
}

/** The id of the cell's element. */
export function cellKey({ row, column }: CellRef): string {
  return `cell-${rowKey(row)}-${column}`;
}

export function isDecided({ state }: Cell): boolean {
  return state === 'confirmed' || state === 'absent';
}

/** The passage that the cell stands for. One that is not found has its nearest passage, but does not stand for it. */
export function placeOf(cell: Cell | undefined): Match | undefined {
  if (!cell?.passage || cell.passage.index === null || cell.state === 'not-found') return undefined;
  return { index: cell.passage.index, page: cell.passage.page };
}

/** Where `piece` first stands as whole words, so that "one" is not found in "money". Else where it first stands. */
function indexOfWords(text: string, piece: string): number {
  const first = text.indexOf(piece);
  for (let at = first; at >= 0; at = text.indexOf(piece, at + 1)) {
    const neighbours = text.charAt(at - 1) + text.charAt(at + piece.length);
    if (!/[\p{L}\p{N}]/u.test(neighbours)) return at;
  }
  return first;
}

export function quotationOf({ sentence, passage, answer }: Cell): Quotation {
  const text = sentence ?? passage?.text ?? '';
  const start = answer ? indexOfWords(text, answer) : -1;
  if (!answer || start < 0) return { before: text, answer: '', after: '' };
  return { before: text.slice(0, start), answer, after: text.slice(start + answer.length) };
}

/** Whose word it is, and how sure. */
export function standing(cell: Cell): string {
  // Rounding must not make a suggestion certain.
  const percent = `${number(Math.min(Math.round(cell.confidence * 100), 99))}%`;
  switch (cell.state) {
    case 'pending':
      return 'Not filled yet';
    case 'suggested':
      return `${cell.unsure ? 'Unsure' : 'Suggested'}, ${percent} likely`;
    case 'not-found':
      return cell.unsure ? 'Not found, and unsure' : 'Not found';
    case 'confirmed':
      return cell.changed ? 'Confirmed, but the text has changed' : 'Confirmed';
    case 'absent':
      return 'Not in this document';
  }
}
