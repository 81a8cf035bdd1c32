// Small tables, and Rust's answers about them.

import type { Cell } from '../api/types/Cell';
import type { DocumentRef } from '../api/types/DocumentRef';
import type { Row } from '../api/types/Row';
import type { Table } from '../api/types/Table';
import type { Rust } from './rust';
import { NOWHERE } from './samples';

export const TABLE: Table = {
  id: 1,
  name: 'Agreements',
  search: null,
  columns: [
    { id: 10, question: 'Which law governs it?', decisions: 0 },
    { id: 20, question: 'How long does it last?', decisions: 0 },
  ],
  decisions: 0,
};

export function rowId(file: number): DocumentRef {
  return { file, document: file };
}

/** A suggestion of this passage. */
export function cell(index: number, rest: Partial<Cell> = {}): Cell {
  return {
    state: 'suggested',
    passage: { ...NOWHERE, index, text: `Passage ${index}.`, location: null },
    answer: `${index}`,
    sentence: `Passage ${index}.`,
    confidence: 0.8,
    unsure: false,
    changed: false,
    note: null,
    ...rest,
  };
}

function row(id: DocumentRef, cells: Cell[]): Row {
  const name = `${id.file}.txt`;
  return { id, path: `/${name}`, member: null, name, title: name, file_type: 'txt', incomplete: null, cells };
}

export function giveOrder(rust: Rust, files: number[]): Promise<void> {
  return rust.last('table_order').answer(files.map(rowId));
}

/** Answers the latest request for rows, and those that follow from it. Gives the files that were last asked for. */
export async function giveRows(rust: Rust, cells: Cell[] = [cell(1), cell(2)]): Promise<number[]> {
  const call = rust.last('table_rows');
  const ids = call.args.rows as DocumentRef[];
  const counts = { total: ids.length, pending: 0, decided: 0, unsure: 0, unsearched: 0 };
  await call.answer({ table: TABLE, rows: ids.map((id) => row(id, cells)), notice: null, ...counts });
  return rust.last('table_rows') === call ? ids.map(({ file }) => file) : giveRows(rust, cells);
}
