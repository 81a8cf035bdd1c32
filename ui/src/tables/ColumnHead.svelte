<!-- A question, and what can be done with its column. -->
<script lang="ts">
  import ArrowDownIcon from '@lucide/svelte/icons/arrow-down';
  import ArrowUpIcon from '@lucide/svelte/icons/arrow-up';
  import ChevronDownIcon from '@lucide/svelte/icons/chevron-down';
  import type { Column } from '../api/types/Column';
  import type { SortKey } from '../api/types/SortKey';
  import Menu, { type MenuItem } from '../controls/Menu.svelte';
  import type { OpenTable } from '../state/openTable.svelte';
  import { focusGrid } from './keys';
  import RemoveDialog from './RemoveDialog.svelte';
  import WordsDialog from './WordsDialog.svelte';

  let { table, column, current }: { table: OpenTable; column: Column; current: boolean } = $props();

  const SORTS: [label: string, by: SortKey, descending: boolean][] = [
    ['Sort ascending', 'text', false],
    ['Sort descending', 'text', true],
    ['Surest first', 'confidence', true],
    ['Least sure first', 'confidence', false],
  ];

  const sort = $derived(table.order.sort?.column === column.id ? table.order.sort : null);
  const SortIcon = $derived(sort?.descending ? ArrowDownIcon : ArrowUpIcon);
  let asking: 'reword' | 'remove' | null = $state(null);

  function onclose(): void {
    asking = null;
  }

  function sortBy(by: SortKey | null, descending: boolean = false): void {
    table.sortBy(by && { column: column.id, by, descending });
    focusGrid();
  }

  async function remove(): Promise<void> {
    await table.removeColumn(column);
    focusGrid();
  }

  function options(): MenuItem[] {
    return [
      ...SORTS.map(([label, by, descending]) => ({ label, run: () => sortBy(by, descending) })),
      ...(sort ? [{ label: 'Do not sort', run: () => sortBy(null) }] : []),
      { label: 'Filter…', apart: true, run: () => table.filter(column.id, {}) },
      { label: 'Reword the question…', apart: true, run: () => (asking = 'reword') },
      { label: 'Remove the column…', run: () => (asking = 'remove') },
    ];
  }
</script>

<div
  class={['column row', { current }]}
  role="columnheader"
  aria-sort={sort ? (sort.descending ? 'descending' : 'ascending') : undefined}
>
  <span class="question grow" dir="auto" title={column.question}>{column.question}</span>
  {#if sort}<SortIcon />{/if}
  <Menu icon={ChevronDownIcon} label="Options for {column.question}" items={options} />
  {#if asking === 'reword'}
    <WordsDialog
      title="Reword the question"
      label="Question"
      words={column.question}
      hint="Kindred suggests its cells anew. What you have decided stays."
      save={(question) => table.reword(column, question)}
      {onclose}
    />
  {:else if asking === 'remove'}
    <RemoveDialog what="column" name={column.question} decisions={column.decisions} {remove} {onclose} />
  {/if}
</div>

<style>
  .column {
    --icon: 14px;
    flex: none;
    gap: 0;
    width: var(--column);
    padding: 0 var(--space-half) 0 var(--space-1h);
    border-right: var(--hairline);
  }
  .column > :global(.lucide),
  .current .question {
    color: var(--accent);
  }
  .question {
    display: -webkit-box;
    overflow: hidden;
    font-weight: var(--strong);
    line-height: 1.3;
    overflow-wrap: anywhere;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 2;
    line-clamp: 2;
  }
</style>
