// The selected cell of a table, and what the user decides about it.

import { api } from '../api/commands';
import type { Cell } from '../api/types/Cell';
import type { CellEdit } from '../api/types/CellEdit';
import type { CellRef } from '../api/types/CellRef';
import type { Column } from '../api/types/Column';
import type { DocumentRef } from '../api/types/DocumentRef';
import type { Row } from '../api/types/Row';
import { isDecided, placeOf, quotationOf, rowKey } from '../tables/cells';
import type { OpenTable } from './openTable.svelte';
import { reader } from './reader.svelte';
import { attempt, toasts } from './toasts.svelte';

/** How to take an edit back, and where it was made. */
interface Undo {
  cell: CellRef | null;
  run: () => Promise<unknown>;
}

function within(index: number, length: number): number {
  return Math.max(0, Math.min(index, length - 1));
}

export class CellReview {
  readonly table: OpenTable;
  at: CellRef | null = $state.raw(null);
  /** Another passage that is on show in place of the cell's own. Nothing is stored until it is confirmed. */
  candidate: Cell | null = $state.raw(null);
  /** The cell's best passages, once they have been asked for and have come. */
  candidates: Cell[] | null = $state.raw(null);
  awaitsCandidates = $state(false);
  writesNote = $state(false);
  /** The latest last. */
  undoable: Undo[] = $state.raw([]);

  /** Whether the user came to this cell as the next unsure one. A decision then leads on to another such. */
  #followsUnsure = false;
  /** Where the user was last, for the keys to go on from. */
  #last: CellRef | null = null;
  #edits: Promise<unknown> = Promise.resolve();

  constructor(table: OpenTable) {
    this.table = table;
  }

  get row(): Row | undefined {
    return (this.at && this.table.rows[rowKey(this.at.row)]) ?? undefined;
  }

  get column(): Column | undefined {
    return this.table.value.columns.find(({ id }) => id === this.at?.column);
  }

  /** As it is stored. */
  get cell(): Cell | undefined {
    return this.column && this.row?.cells[this.table.value.columns.indexOf(this.column)];
  }

  get shown(): Cell | undefined {
    return this.candidate ?? this.cell;
  }

  /** Of the passage on show among the candidates, or -1. */
  get candidateIndex(): number {
    const index = placeOf(this.shown)?.index;
    return this.candidates?.findIndex(({ passage }) => passage?.index === index) ?? -1;
  }

  /** Whether the user has selected words in the reader, or has pointed at another passage than the one on show. */
  get canTake(): boolean {
    if (reader.loading || !this.#isInReader) return false;
    return reader.selection !== '' || (reader.at !== null && reader.at.index !== placeOf(this.shown)?.index);
  }

  select(at: CellRef | null): void {
    if (at && this.#isAt(at)) return;
    this.#last = at ?? this.#last;
    this.at = at;
    this.#followsUnsure = this.writesNote = false;
    this.#forgetCandidates();
    this.table.hold(at?.row ?? null);
  }

  /** Moves by so many rows and columns, as far as the table goes. With no cell selected, it goes to the last one. */
  move(rows: number, columns: number): void {
    const ids = this.table.ids ?? [];
    const all = this.table.value.columns;
    const from = this.#last;
    const rowIndex = from ? this.table.indexOf(from.row) : 0;
    const columnIndex = all.findIndex(({ id }) => id === from?.column);
    const row = ids[within(rowIndex + (this.at ? rows : 0), ids.length)];
    const column = all[within(columnIndex + (this.at ? columns : 0), all.length)];
    if (row && column) this.select({ row, column: column.id });
  }

  async nextUnsure(): Promise<void> {
    const from = this.at;
    const { value, order } = this.table;
    const go = (next: CellRef | null): void => {
      if (from !== this.at) return;
      if (!next) return toasts.note(order.filters.length ? 'No unsure cell in these rows' : 'No unsure cell is left');
      this.#goTo(next);
      this.#followsUnsure = true;
    };
    await attempt(this.#edits.then(() => api.nextUnsureCell(value.id, order, from)).then(go));
  }

  /** Shows the next candidate or the one before. A cell that is not found starts with its nearest passage. */
  async stepCandidate(direction: 1 | -1): Promise<void> {
    const { at, shown } = this;
    if (!at || !shown || this.awaitsCandidates) return;
    if (shown.state === 'not-found' && shown.passage) {
      this.candidate = { ...shown, state: 'suggested' };
      return;
    }
    if (!this.candidates) await this.#loadCandidates(at);
    const { candidates, candidateIndex } = this;
    if (at !== this.at || !candidates) return;
    const index = candidateIndex < 0 ? 0 : (candidateIndex + direction) % candidates.length;
    const next = candidates.at(index);
    if (!next || candidates[candidateIndex] === next) return toasts.note('This document has no other candidate');
    const isOwn = next.passage?.index === placeOf(this.cell)?.index;
    this.candidate = isOwn ? null : next;
  }

  /** Confirms exactly what is on show, whatever Rust has suggested since. */
  confirm(): void {
    const { shown } = this;
    const place = placeOf(shown);
    if (shown?.state === 'suggested' && place)
      void this.#edit({ kind: 'confirm', passage: place.index, answer: shown.answer, sentence: shown.sentence });
    else if (!shown || !isDecided(shown) || shown.changed) return;
    this.#goOn();
  }

  markAbsent(): void {
    if (!this.cell) return;
    if (this.cell.state !== 'absent') void this.#edit({ kind: 'absent' });
    this.#goOn();
  }

  /** Confirms the words that are selected in the reader, or else the passage that is pointed out there. */
  async take(): Promise<void> {
    const request = this.canTake ? reader.toQuote : null;
    if (!request) return toasts.note('Select the words in the document first');
    const { selection, passage, page } = request;
    if (selection !== null) {
      if (await this.#edit({ kind: 'quote', text: selection, passage, page })) getSelection()?.removeAllRanges();
    } else if (passage !== null) {
      await this.#edit({ kind: 'confirm', passage, answer: null, sentence: null });
    }
  }

  /** Takes the decision back, so that Kindred suggests again. */
  clear(): void {
    if (this.cell && isDecided(this.cell)) void this.#edit({ kind: 'clear' });
  }

  /** The note's field may outlive the selection, so it names its cell. */
  setNote(cell: CellRef, text: string): Promise<boolean> {
    return this.#edit({ kind: 'note', text }, cell);
  }

  /** Takes a document out of the table. Its decisions are kept. */
  async removeRow(row: DocumentRef): Promise<void> {
    const { table, at } = this;
    const include = async (included: boolean): Promise<void> => {
      await api.includeRows(table.value.id, [row], included);
      table.reorder();
    };
    const cell = at && rowKey(at.row) === rowKey(row) ? at : null;
    if (cell) this.move(table.indexOf(row) + 1 === table.ids?.length ? -1 : 1, 0);
    await this.#send(async () => {
      await include(false);
      this.#remember({ cell, run: () => include(true) });
      toasts.offerUndo('Row removed', () => this.undo());
    });
  }

  /** Undoes the latest edit, and goes back to its cell. */
  async undo(): Promise<void> {
    await this.#send(async () => {
      const last = this.undoable.at(-1);
      if (!last) return;
      this.undoable = this.undoable.slice(0, -1);
      toasts.withdrawUndo();
      await last.run();
      if (last.cell) this.#goTo(last.cell);
      this.#forgetCandidates();
    });
  }

  /** Opens the cell's document in the reader, at its place if it has one. */
  showInReader(): void {
    const { row, column, shown } = this;
    if (!row || !column) return;
    const place = placeOf(shown);
    reader.markQuotation(place && shown ? { id: row.id, passage: place.index, quotation: quotationOf(shown) } : null);
    // The space ends the query, whose last word would otherwise be marked as a prefix.
    reader.open({ id: row.id, passages: [], copies: [] }, place, `${column.question} `);
  }

  /** A link in the document may have led to another. */
  get #isInReader(): boolean {
    return this.at !== null && reader.document !== null && rowKey(reader.document.id) === rowKey(this.at.row);
  }

  #isAt({ row, column }: CellRef): boolean {
    return this.at?.column === column && rowKey(this.at.row) === rowKey(row);
  }

  #goTo(cell: CellRef): void {
    this.select(cell);
    if (this.table.indexOf(cell.row) < 0) this.table.reorder();
  }

  /** A review goes down one column, and then down the next. */
  #goOn(): void {
    const { ids, value } = this.table;
    const endsColumn = this.at !== null && this.table.indexOf(this.at.row) + 1 === ids?.length;
    if (this.#followsUnsure) void this.nextUnsure();
    else if (endsColumn && this.column !== value.columns.at(-1)) this.move(-Infinity, 1);
    else this.move(1, 0);
  }

  #forgetCandidates(): void {
    this.candidate = this.candidates = null;
    this.awaitsCandidates = false;
  }

  async #loadCandidates(at: CellRef): Promise<void> {
    this.awaitsCandidates = true;
    const keep = (candidates: Cell[]): void => {
      if (at === this.at) this.candidates = candidates;
    };
    await attempt(api.cellCandidates(at).then(keep));
    if (at === this.at) this.awaitsCandidates = false;
  }

  #remember(undo: Undo): void {
    this.undoable = [...this.undoable, undo];
    toasts.withdrawUndo();
  }

  #edit(edit: CellEdit, cell: CellRef | null = this.at): Promise<boolean> {
    if (!cell) return Promise.resolve(false);
    return this.#send(async () => {
      const work = await api.editCell(cell, edit);
      this.#remember({ cell, run: () => api.editCell(cell, { kind: 'restore', work }) });
      if (edit.kind !== 'note' && this.#isAt(cell)) this.#forgetCandidates();
    });
  }

  /** Edits reach Rust in their order. */
  async #send(call: () => Promise<void>): Promise<boolean> {
    const done = attempt(this.#edits.then(call));
    this.#edits = done;
    const succeeded = await done;
    this.table.refresh();
    return succeeded;
  }
}
