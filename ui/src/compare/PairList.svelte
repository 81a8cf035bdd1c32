<!-- The pairs of a comparison. Only those near the view exist. -->
<script lang="ts">
  import UnfoldVerticalIcon from '@lucide/svelte/icons/unfold-vertical';
  import { Virtualizer, type VirtualizerHandle } from 'virtua/svelte';
  import { comparing } from '../state/comparing.svelte';
  import { watch } from '../state/watch.svelte';
  import { count } from '../text/format';
  import PairRow from './PairRow.svelte';

  /** Room above a change for the end of the paragraph before it. */
  const LEAD_IN = 72;

  let pane: HTMLElement;
  let list: VirtualizerHandle;

  function showCurrent(): void {
    const line = comparing.lines.findIndex(({ index }) => index === comparing.at?.index);
    if (line >= 0) list.scrollToIndex(line, { offset: -LEAD_IN });
  }

  watch(() => comparing.at, showCurrent);
  watch(() => comparing.showsAll, showCurrent);

  function unfold(start: number): void {
    // The button goes, and would take the focus with it.
    pane.focus({ preventScroll: true });
    comparing.unfold(start);
  }
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex -->
<div bind:this={pane} class="pane" role="group" aria-label="Paragraphs" tabindex="0" {@attach (pane) => pane.focus()}>
  <Virtualizer bind:this={list} data={comparing.lines} getKey={({ kind, index }) => `${kind}-${index}`}>
    {#snippet children(line)}
      {#if line.kind === 'pair'}
        <PairRow pair={line.pair} current={line.index === comparing.at?.index} />
      {:else}
        <button class="row small faint" onclick={() => unfold(line.index)}>
          <UnfoldVerticalIcon />Show {count(line.count, 'unchanged paragraph')}
        </button>
      {/if}
    {/snippet}
  </Virtualizer>
</div>

<style>
  .pane {
    flex: 1;
    min-height: 0;
    overflow: hidden auto;
    overflow-anchor: none;
    isolation: isolate;
  }
  /* Beneath the pane's focus ring. */
  .pane > :global(div) {
    z-index: -1;
  }
  button {
    --icon: 14px;
    justify-content: center;
    width: 100%;
    height: var(--space-4);
    border-bottom: var(--hairline);
    border-radius: 0;
    background: var(--ground-side);
  }
  button:hover {
    color: var(--accent);
  }
</style>
