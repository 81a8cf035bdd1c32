// Asking one table's questions of another's documents.

import type { Table } from '../api/types/Table';

export function questionsOf(table: Table): string[] {
  return table.columns.map(({ question }) => question);
}

/** The tables that have a question which this one lacks. */
export function othersWithQuestions(all: Table[] | null, table: Table): Table[] {
  const own = questionsOf(table);
  const hasMore = (other: Table): boolean => questionsOf(other).some((question) => !own.includes(question));
  return all?.filter((other) => other.id !== table.id && hasMore(other)) ?? [];
}
