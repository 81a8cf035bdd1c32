// The library's tables, and the one that is open.

import { api } from '../api/commands';
import type { Table } from '../api/types/Table';
import { nameFor, scopeOf, type TableOrigin } from '../tables/origin';
import { CellReview } from './cellReview.svelte';
import { navigation } from './navigation.svelte';
import { OpenTable } from './openTable.svelte';
import { Remote } from './remote.svelte';
import { attempt } from './toasts.svelte';

class Tables {
  all = new Remote(api.tables);
  /** The open table, with the user's place in it. */
  review: CellReview | null = $state.raw(null);

  /** For a library that has just been opened. */
  start(): void {
    this.review = null;
    this.all.load();
  }

  /** Takes note that a table, or the library beneath it, may have changed. */
  changed(): void {
    if (navigation.page !== 'tables') return;
    if (this.review) this.review.table.refresh();
    else this.all.load();
  }

  /** A second visit leads from the open table back to the list. */
  visit(): void {
    if (navigation.page === 'tables') this.close();
    else navigation.go('tables');
  }

  open(table: Table): void {
    this.review = new CellReview(new OpenTable(table));
    navigation.go('tables');
  }

  close(): void {
    this.review = null;
  }

  async makeFrom(origin: TableOrigin): Promise<void> {
    await attempt(api.addTable(nameFor(origin), scopeOf(origin), []).then((table) => this.open(table)));
    this.all.load();
  }

  async remove({ id }: Table): Promise<void> {
    if (await attempt(api.removeTable(id), 'Table removed')) this.close();
    this.all.load();
  }
}

export const tables = new Tables();
