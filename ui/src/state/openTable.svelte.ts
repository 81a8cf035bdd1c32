// A table on show. The page holds the order of all its rows, and the cells only of those near the view.

import { api } from '../api/commands';
import { toFailure } from '../api/failure';
import type { Column } from '../api/types/Column';
import type { DocumentRef } from '../api/types/DocumentRef';
import type { Failure } from '../api/types/Failure';
import type { Row } from '../api/types/Row';
import type { RowFilter } from '../api/types/RowFilter';
import type { RowOrder } from '../api/types/RowOrder';
import type { RowSort } from '../api/types/RowSort';
import type { Table } from '../api/types/Table';
import type { TableFormat } from '../api/types/TableFormat';
import type { TableRows } from '../api/types/TableRows';
import { rowKey } from '../tables/cells';
import { LatestQueue } from './latestQueue';
import { attempt } from './toasts.svelte';

/** How many rows are held on either side of those in view, for a flick of the wheel. */
export const SPARE_ROWS = 24;

export class OpenTable {
  /** Its name and its columns, which always fit the cells of `rows`. */
  value: Table;
  /** Of the whole table. Null until the first rows have come. */
  status: Omit<TableRows, 'table' | 'rows'> | null = $state.raw(null);
  order: RowOrder = $state.raw({ sort: null, filters: [] });
  ids: DocumentRef[] | null = $state.raw(null);
  /** By key. Null stands for one that has left the table. */
  rows: Record<string, Row | null> = $state.raw({});
  failure: Failure | null = $state.raw(null);
  /** The row that the user is in. While there is one, no row moves or leaves unasked. */
  held: DocumentRef | null = null;
  /** Other rows, or another order, are held back. */
  outdated = $state(false);

  #positions = $derived(Object.fromEntries((this.ids ?? []).map((id, index) => [rowKey(id), index])));
  #view = { first: 0, count: 16 };
  #isOrderDue = true;
  #areCellsDue = true;
  #orders = new LatestQueue();
  #pages = new LatestQueue();

  constructor(table: Table) {
    this.value = $state.raw(table);
  }

  /** -1 for a row that is not on show. */
  indexOf(id: DocumentRef): number {
    return this.#positions[rowKey(id)] ?? -1;
  }

  /** Reads the cells again, and the order unless one is held back already. */
  refresh(): void {
    this.#areCellsDue = true;
    if (this.ids) this.#loadRows();
    if (!this.outdated) this.#orders.run(() => this.#loadOrder());
  }

  /** Takes the present order, also where that moves the row that the user is in. */
  reorder(): void {
    this.#isOrderDue = true;
    this.#orders.run(() => this.#loadOrder());
  }

  hold(row: DocumentRef | null): void {
    this.held = row;
    if (row) this.#loadRows();
    else if (this.outdated) this.reorder();
  }

  scrolledTo(first: number, count: number): void {
    this.#view = { first, count };
    if (this.ids) this.#loadRows();
  }

  sortBy(sort: RowSort | null): void {
    this.order = { ...this.order, sort };
    this.reorder();
  }

  /** Adds the column's filter, or changes it. A null column is that of the documents' names. */
  filter(column: number | null, change: Partial<RowFilter>): void {
    const { filters } = this.order;
    const known = filters.find((filter) => filter.column === column);
    const changed = { column, text: '', states: [], unsure: false, ...known, ...change };
    const others = filters.map((filter) => (filter === known ? changed : filter));
    this.order = { ...this.order, filters: known ? others : [...filters, changed] };
    this.reorder();
  }

  unfilter(column: number | null): void {
    this.order = { ...this.order, filters: this.order.filters.filter((filter) => filter.column !== column) };
    this.reorder();
  }

  /** Says whether they were added. */
  async ask(questions: string[]): Promise<boolean> {
    const added = await attempt(api.addColumns(this.value.id, questions));
    this.refresh();
    return added;
  }

  /** It rejects where the question will not do. */
  async reword({ id }: Column, question: string): Promise<void> {
    await api.rewordColumn(id, question);
    this.refresh();
  }

  async removeColumn({ id }: Column): Promise<void> {
    if (this.order.sort?.column === id) this.sortBy(null);
    this.unfilter(id);
    await attempt(api.removeColumn(id));
    this.refresh();
  }

  /** It rejects where the name will not do. */
  async rename(name: string): Promise<void> {
    await api.renameTable(this.value.id, name);
    this.refresh();
  }

  export(format: TableFormat): Promise<boolean> {
    return attempt(api.exportTable(this.value.id, this.order, format), 'Table exported');
  }

  async #loadOrder(): Promise<void> {
    const { order } = this;
    const isDue = this.#isOrderDue;
    this.#isOrderDue = false;
    try {
      const ids = await api.tableOrder(this.value.id, order);
      if (order !== this.order) return;
      const isSame = ids.length === this.ids?.length && ids.every((id, index) => this.indexOf(id) === index);
      this.outdated = !isSame && this.held !== null && !isDue;
      if (isSame || this.outdated) return;
      this.ids = ids;
      this.#loadRows();
    } catch (error) {
      this.failure = toFailure(error);
    }
  }

  /** Those in view come first, since Rust fills them in this order. */
  #rowsNear(spare: number): DocumentRef[] {
    const { first, count } = this.#view;
    const ids = this.ids ?? [];
    const near = [...ids.slice(first, first + count + spare), ...ids.slice(Math.max(0, first - spare), first)];
    const { held } = this;
    return held && !near.some((id) => rowKey(id) === rowKey(held)) ? [...near, held] : near;
  }

  #loadRows(): void {
    this.#pages.run(async () => {
      const hasEnough = this.#rowsNear(SPARE_ROWS / 2).every((id) => rowKey(id) in this.rows);
      if (hasEnough && !this.#areCellsDue) return;
      this.#areCellsDue = false;
      const wanted = this.#rowsNear(SPARE_ROWS);
      try {
        const { table, rows, ...status } = await api.tableRows(this.value.id, wanted);
        const gone = wanted.map((id) => [rowKey(id), null]);
        this.rows = Object.fromEntries([...gone, ...rows.map((row) => [rowKey(row.id), row])]);
        this.value = table;
        this.status = status;
        this.failure = null;
      } catch (error) {
        this.failure = toFailure(error);
      }
    });
  }
}
