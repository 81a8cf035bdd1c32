<!-- Documents by questions. Only the rows near the view exist. -->
<script lang="ts">
  import RefreshCwIcon from '@lucide/svelte/icons/refresh-cw';
  import { onMount, tick, untrack } from 'svelte';
  import { Virtualizer } from 'virtua/svelte';
  import type { CellReview } from '../state/cellReview.svelte';
  import { watch } from '../state/watch.svelte';
  import AskField from './AskField.svelte';
  import { cellKey, rowKey } from './cells';
  import ColumnHead from './ColumnHead.svelte';
  import EmptyGrid from './EmptyGrid.svelte';
  import GridRow from './GridRow.svelte';
  import { focusAskField, focusGrid, GRID, stepFor } from './keys';
  import { HEAD_HEIGHT, ROW_HEIGHT, widths } from './layout';
  import NamesHead from './NamesHead.svelte';

  let { review }: { review: CellReview } = $props();

  const { table } = untrack(() => review);
  let grid: HTMLElement | undefined = $state();
  let width = $state(0);
  let height = $state(0);
  let firstInView = $state(0);

  const ids = $derived(table.ids ?? []);
  const columns = $derived(table.value.columns);
  const sizes = $derived(widths(width, columns.length));
  const rowsInView = $derived(Math.max(1, Math.floor((height - HEAD_HEIGHT) / ROW_HEIGHT)));
  const selectedRow = $derived(review.at ? table.indexOf(review.at.row) : -1);
  const selectedKey = $derived(review.at && review.column && selectedRow >= 0 ? cellKey(review.at) : undefined);

  onMount(() => (columns.length ? focusGrid() : focusAskField()));

  watch(
    () => `${firstInView} ${rowsInView}`,
    () => table.scrolledTo(firstInView, rowsInView + 1),
  );

  // The grid narrows when the reader opens beside it, and its rows move when they are sorted.
  watch(
    () => `${selectedKey} ${selectedRow} ${width} ${height}`,
    async () => {
      await tick();
      if (selectedKey) document.getElementById(selectedKey)?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
    },
  );

  watch(
    () => table.order,
    () => review.at || grid?.scrollTo({ top: 0 }),
  );

  /** From a column's menu button too, which has the focus after its menu. */
  function move(event: KeyboardEvent): void {
    const isMeant = event.target instanceof Element && !event.target.closest('input, dialog, [role=menu]');
    const step = isMeant ? stepFor(event, rowsInView) : undefined;
    if (!step) return;
    event.preventDefault();
    focusGrid();
    review.move(...step);
  }

  function reorder(): void {
    table.reorder();
    focusGrid();
  }
</script>

<div
  class="frame"
  style:--names="{sizes.names}px"
  style:--column="{sizes.column}px"
  style:--head-height="{HEAD_HEIGHT}px"
  style:--row-height="{ROW_HEIGHT}px"
>
  <div
    bind:this={grid}
    bind:clientWidth={width}
    bind:clientHeight={height}
    id={GRID}
    role="grid"
    tabindex="0"
    aria-label={table.value.name}
    aria-rowcount={ids.length + 1}
    aria-colcount={columns.length + 2}
    aria-activedescendant={selectedKey}
    onkeydown={move}
  >
    <div class="sheet" style:min-width="{sizes.sheet}px">
      <div class="head" role="row" aria-rowindex={1}>
        <NamesHead {table} />
        {#each columns as column (column.id)}
          <ColumnHead {table} {column} current={column.id === review.at?.column} />
        {/each}
        <AskField {table} />
      </div>
      {#if grid}
        <Virtualizer
          data={ids}
          getKey={rowKey}
          itemSize={ROW_HEIGHT}
          startMargin={HEAD_HEIGHT}
          scrollRef={grid}
          keepMounted={selectedRow < 0 ? [] : [selectedRow]}
          onscroll={(offset) => (firstInView = Math.floor(offset / ROW_HEIGHT))}
        >
          {#snippet children(id, index)}<GridRow {review} {id} {index} current={index === selectedRow} />{/snippet}
        </Virtualizer>
      {/if}
    </div>
  </div>
  <EmptyGrid {table} />
  {#if table.outdated}
    <button class="button refresh" onclick={reorder}><RefreshCwIcon />Update the rows</button>
  {/if}
</div>

<style>
  .frame {
    position: relative;
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 0;
    isolation: isolate;
  }
  [role='grid'] {
    position: absolute;
    inset: 0;
    overflow: auto;
    scroll-padding: var(--head-height) 0 var(--space-2) var(--names);
    outline: 0;
    --selection: var(--line-field);
  }
  [role='grid']:focus {
    --selection: var(--accent);
  }
  /* With no cell to show the focus, the head does. */
  [role='grid']:focus-visible:not([aria-activedescendant]) .head {
    border-bottom-color: var(--accent);
  }
  .head {
    position: sticky;
    z-index: 2;
    top: 0;
    display: flex;
    height: var(--head-height);
    border-bottom: 1px solid var(--line-strong);
    background: var(--ground-side);
  }
  .button.refresh {
    z-index: 2;
    bottom: var(--space-2);
  }
</style>
