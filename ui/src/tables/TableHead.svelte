<!-- A table's name, how far it is, and what can be done with it as a whole. -->
<script lang="ts">
  import ChevronLeftIcon from '@lucide/svelte/icons/chevron-left';
  import CircleQuestionMarkIcon from '@lucide/svelte/icons/circle-question-mark';
  import DownloadIcon from '@lucide/svelte/icons/download';
  import EllipsisIcon from '@lucide/svelte/icons/ellipsis';
  import PlusIcon from '@lucide/svelte/icons/plus';
  import type { TableFormat } from '../api/types/TableFormat';
  import IconButton from '../controls/IconButton.svelte';
  import Menu, { type MenuItem } from '../controls/Menu.svelte';
  import type { CellReview } from '../state/cellReview.svelte';
  import { tables } from '../state/tables.svelte';
  import { count, number } from '../text/format';
  import { focusAskField, focusGrid } from './keys';
  import { describeScope } from './origin';
  import RemoveDialog from './RemoveDialog.svelte';
  import { othersWithQuestions, questionsOf } from './reuse';
  import WordsDialog from './WordsDialog.svelte';

  let { review }: { review: CellReview } = $props();

  const FORMATS: [TableFormat, string][] = [
    ['xlsx', 'Excel'],
    ['docx', 'Word'],
    ['csv', 'CSV'],
  ];

  const { table } = $derived(review);
  const { value, status } = $derived(table);
  const cells = $derived((status?.total ?? 0) * value.columns.length);
  const progress = $derived.by(() => {
    if (!status || !cells) return describeScope(value.search);
    if (status.pending) return `${number(cells - status.pending)} of ${count(cells, 'cell')} filled`;
    return `${number(status.decided)} of ${count(cells, 'cell')} decided`;
  });
  let asking: 'rename' | 'remove' | null = $state(null);
  let width = $state(Infinity);

  tables.all.load();

  function onclose(): void {
    asking = null;
  }

  function nextUnsure(): void {
    focusGrid();
    void review.nextUnsure();
  }

  function exports(): MenuItem[] {
    const under = table.order.filters.length ? 'The filtered rows' : undefined;
    return FORMATS.map(([format, label], index) => ({
      label,
      hint: `.${format}`,
      under: index === 0 ? under : undefined,
      run: () => table.export(format),
    }));
  }

  function options(): MenuItem[] {
    const reuses = othersWithQuestions(tables.all.value, value).map((other, index) => ({
      label: other.name,
      hint: number(other.columns.length),
      under: index === 0 ? 'Add the questions of' : undefined,
      run: () => table.ask(questionsOf(other)),
    }));
    return [
      { label: 'Rename…', run: () => (asking = 'rename') },
      { label: 'Remove…', run: () => (asking = 'remove') },
      ...reuses,
    ];
  }
</script>

<div class="head row" bind:clientWidth={width}>
  <IconButton icon={ChevronLeftIcon} label="All tables" onclick={() => tables.close()} />
  <div class="name grow">
    <h2 class="clip" dir="auto" title={describeScope(value.search)}>{value.name}</h2>
    <p class="row faint small figures">
      <span class="clip">{progress}</span>
      {#if status?.pending && width >= 480}<progress aria-label="Filling" value={cells - status.pending} max={cells}
        ></progress>{/if}
    </p>
  </div>
  {#if status?.unsure}
    <button
      class="button unsure"
      aria-label="Next unsure {number(status.unsure)}"
      title="Next unsure cell (U)"
      onclick={nextUnsure}
    >
      <CircleQuestionMarkIcon />{width < 480 ? '' : 'Next unsure'}
      <span class="faint figures">{number(status.unsure)}</span>
    </button>
  {/if}
  {#if cells}
    <button class="button quiet" aria-label="Ask" title="Ask a question (A)" onclick={focusAskField}>
      <PlusIcon />{width < 600 ? '' : 'Ask'}
    </button>
    <Menu icon={DownloadIcon} label="Export the table" text={width < 600 ? undefined : 'Export'} items={exports} />
  {/if}
  <Menu icon={EllipsisIcon} label="Options for the table" items={options} />
</div>
{#if asking === 'rename'}
  <WordsDialog title="Rename the table" label="Name" words={value.name} save={(name) => table.rename(name)} {onclose} />
{:else if asking === 'remove'}
  <RemoveDialog
    what="table"
    name={value.name}
    decisions={value.decisions}
    remove={() => tables.remove(value)}
    {onclose}
  />
{/if}

<style>
  .head {
    position: relative;
    z-index: 2;
    flex: none;
    gap: 0;
    height: 56px;
    padding: 0 var(--space-1);
    border-bottom: var(--hairline);
  }
  .name {
    padding: 0 var(--space-1) 0 var(--space-half);
  }
  progress {
    width: 64px;
  }
  .unsure {
    margin-right: var(--space-half);
    padding: 0 var(--space-1);
  }
  .unsure > :global(.lucide) {
    color: var(--warning);
  }
</style>
