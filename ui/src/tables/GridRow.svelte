<script lang="ts">
  import TriangleAlertIcon from '@lucide/svelte/icons/triangle-alert';
  import XIcon from '@lucide/svelte/icons/x';
  import type { DocumentRef } from '../api/types/DocumentRef';
  import IconButton from '../controls/IconButton.svelte';
  import type { CellReview } from '../state/cellReview.svelte';
  import { cellKey, rowKey } from './cells';
  import GridCell from './GridCell.svelte';
  import { focusGrid } from './keys';

  interface Props {
    review: CellReview;
    id: DocumentRef;
    index: number;
    current: boolean;
  }
  let { review, id, index, current }: Props = $props();

  const row = $derived(review.table.rows[rowKey(id)]);

  function remove(): void {
    focusGrid();
    void review.removeRow(id);
  }
</script>

<div class={['line', { current }]} role="row" aria-rowindex={index + 2}>
  <div class="name" role="rowheader" title={row?.path}>
    {#if row}
      <span class="file" dir="auto">{row.name}</span>
      {#if row.incomplete}
        <span class="incomplete row small" title={row.incomplete}>
          <TriangleAlertIcon /><span class="clip">Partly searched</span>
        </span>
      {:else if !row.name.startsWith(row.title)}
        <span class="clip faint small" dir="auto" title={row.title}>{row.title}</span>
      {/if}
      <!-- From the keyboard, the row has a key for this. -->
      <span class="remove">
        <IconButton icon={XIcon} label="Remove the row" tabindex={-1} onclick={remove} />
      </span>
    {:else if row === null}
      <span class="faint">No longer in the table</span>
    {:else}
      <span class="unseen">Loading</span>
    {/if}
  </div>
  {#each review.table.value.columns as { id: column }, position (column)}
    {const selected = $derived(current && review.at?.column === column)}
    <GridCell
      id={cellKey({ row: id, column })}
      cell={selected ? review.shown : row?.cells[position]}
      {selected}
      onclick={() => review.select({ row: id, column })}
    />
  {/each}
</div>

<style>
  .line {
    display: flex;
    width: fit-content;
    height: var(--row-height);
    border-bottom: var(--hairline);
  }
  .name {
    position: sticky;
    z-index: 1;
    left: 0;
    display: flex;
    flex: none;
    flex-direction: column;
    width: var(--names);
    padding: 6px var(--space-1) 0 var(--space-2);
    overflow: hidden;
    border-right: 1px solid var(--line-strong);
    background: var(--ground);
    line-height: 17px;
  }
  .current .name {
    color: var(--accent);
  }
  .remove {
    --icon: 14px;
    position: absolute;
    right: 2px;
    bottom: 2px;
    display: none;
    border-radius: var(--radius);
    background: var(--ground);
  }
  .name:hover .remove {
    display: block;
  }
  /* Versions of a file differ at the end of their names. */
  .file {
    display: -webkit-box;
    overflow: hidden;
    overflow-wrap: anywhere;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 2;
    line-clamp: 2;
  }
  .incomplete {
    --icon: 12px;
    gap: var(--space-half);
    color: var(--warning);
  }
</style>
