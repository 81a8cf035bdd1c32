<script lang="ts">
  import CircleSlashIcon from '@lucide/svelte/icons/circle-slash';
  import StickyNoteIcon from '@lucide/svelte/icons/sticky-note';
  import type { Cell } from '../api/types/Cell';
  import CellSign from './CellSign.svelte';
  import { standing } from './cells';

  interface Props {
    id: string;
    /** Absent until its row has come. */
    cell: Cell | undefined;
    selected: boolean;
    onclick: () => void;
  }
  let { id, cell, selected, onclick }: Props = $props();
</script>

<!-- The grid has the focus and handles the keys. -->
<!-- svelte-ignore a11y_click_events_have_key_events, a11y_interactive_supports_focus -->
<div
  {id}
  role="gridcell"
  aria-selected={selected}
  data-state={cell?.state}
  class={{ changed: cell?.changed }}
  {onclick}
>
  {#if cell?.state === 'pending'}
    <span class="pending"></span><span class="unseen">{standing(cell)}</span>
  {:else if cell}
    {#if cell.state === 'not-found'}
      <span class="text grow missing faint">not found</span>
    {:else if cell.state === 'absent'}
      <span class="absent row grow small"><CircleSlashIcon />Not in this document</span>
    {:else if cell.answer}
      <span class="text grow" dir="auto">{cell.answer}</span>
    {:else}
      <q class="text grow sentence small" dir="auto">{cell.sentence ?? cell.passage?.text}</q>
    {/if}
    <span class="signs">
      <span role="img" aria-label={standing(cell)} title={standing(cell)}><CellSign {cell} /></span>
      {#if cell.note}<span class="faint" role="img" aria-label="Note: {cell.note}" title={cell.note}>
          <StickyNoteIcon />
        </span>{/if}
    </span>
  {/if}
</div>

<style>
  div {
    position: relative;
    display: flex;
    flex: none;
    align-items: start;
    gap: 6px;
    width: var(--column);
    padding: 6px var(--space-1) 0 var(--space-1h);
    overflow: hidden;
    border-right: var(--hairline);
    line-height: 17px;
  }
  div:hover {
    background: var(--ground-side);
  }
  div.changed {
    background: var(--warning-wash);
  }
  div[aria-selected='true'] {
    background: var(--accent-wash);
    box-shadow: inset 0 0 0 2px var(--selection);
  }
  .text {
    display: -webkit-box;
    overflow: hidden;
    overflow-wrap: anywhere;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 3;
    line-clamp: 3;
  }
  .sentence {
    color: var(--text-soft);
    quotes: '“' '”';
  }
  .absent {
    --icon: 12px;
    gap: var(--space-half);
    color: var(--text-soft);
  }
  .missing {
    font-style: italic;
  }
  .pending {
    width: 40%;
    height: var(--space-1);
    margin-top: 5px;
    border-radius: 4px;
    background: var(--ground-pressed);
  }
  .signs {
    --icon: 14px;
    display: grid;
    flex: none;
    gap: var(--space-half);
    padding-top: 2px;
  }
  .signs > span {
    display: flex;
  }
</style>
