// The keys of a table. The cell's buttons and the sheet of shortcuts name them from here.

import type { CellReview } from '../state/cellReview.svelte';
import { reader } from '../state/reader.svelte';
import { matches } from '../text/keys';

interface TableKey {
  does: string;
  keys: [string, ...string[]];
  run: (review: CellReview) => unknown;
}

export const TABLE_KEYS = {
  confirm: {
    does: 'Confirm, and go on',
    keys: ['Enter'],
    run: (review) => (reader.selection ? review.take() : review.confirm()),
  },
  next: { does: 'Next candidate', keys: ['C'], run: (review) => review.stepCandidate(1) },
  previous: { does: 'Previous candidate', keys: ['Shift+C'], run: (review) => review.stepCandidate(-1) },
  read: { does: 'Go into the document', keys: ['R'], run: (review) => (reader.entering = review.at !== null) },
  take: { does: 'Take the selection or passage', keys: ['T'], run: (review) => review.take() },
  absent: { does: 'Not in this document', keys: ['X'], run: (review) => review.markAbsent() },
  clear: { does: 'Take the decision back', keys: ['Delete', 'Backspace'], run: (review) => review.clear() },
  note: { does: 'Write a note', keys: ['N'], run: (review) => (review.writesNote = review.cell !== undefined) },
  removeRow: {
    does: 'Remove the row',
    keys: ['Shift+Delete'],
    run: (review) => review.at && review.removeRow(review.at.row),
  },
  undo: { does: 'Undo', keys: ['Mod+Z'], run: (review) => review.undo() },
  unsure: { does: 'Next unsure cell', keys: ['U'], run: (review) => review.nextUnsure() },
  ask: { does: 'Ask a question', keys: ['A'], run: () => focusAskField() },
} satisfies Record<string, TableKey>;

export const GRID = 'table-grid';
export const ASK_FIELD = 'table-question';

export function focusGrid(): void {
  document.getElementById(GRID)?.focus();
}

export function focusAskField(): void {
  document.getElementById(ASK_FIELD)?.focus();
}

/** The focus goes back to the grid unless the action has moved it. It goes last, since it ends the reader's selection. */
export function runTableKey({ run }: TableKey, review: CellReview): void {
  const focused = document.activeElement;
  run(review);
  if (document.activeElement === focused) focusGrid();
}

export function tableKeyFor(event: KeyboardEvent): TableKey | undefined {
  return Object.values(TABLE_KEYS).find(({ keys }) => keys.some((key) => matches(key, event)));
}

/** By how many rows and columns a key moves the selection, as in a spreadsheet. */
export function stepFor(event: KeyboardEvent, rowsInView: number): [rows: number, columns: number] | undefined {
  const steps: Record<string, [number, number]> = {
    ArrowDown: [1, 0],
    ArrowUp: [-1, 0],
    ArrowRight: [0, 1],
    ArrowLeft: [0, -1],
    PageDown: [rowsInView, 0],
    PageUp: [-rowsInView, 0],
    End: [0, Infinity],
    Home: [0, -Infinity],
    'Mod+ArrowDown': [Infinity, 0],
    'Mod+ArrowUp': [-Infinity, 0],
    'Mod+End': [Infinity, Infinity],
    'Mod+Home': [-Infinity, -Infinity],
  };
  return Object.entries(steps).find(([key]) => matches(key, event))?.[1];
}
