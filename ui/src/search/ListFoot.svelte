<!-- Below a list of hits or documents: the ways to hand over all of it, or its ticked rows. -->
<script lang="ts">
  import EllipsisIcon from '@lucide/svelte/icons/ellipsis';
  import TableIcon from '@lucide/svelte/icons/table-2';
  import XIcon from '@lucide/svelte/icons/x';
  import type { Snippet } from 'svelte';
  import ExportButtons from '../controls/ExportButtons.svelte';
  import IconButton from '../controls/IconButton.svelte';
  import Menu from '../controls/Menu.svelte';
  import { listActions } from '../state/listActions.svelte';
  import { navigation } from '../state/navigation.svelte';
  import { picks } from '../state/picks.svelte';
  import { number } from '../text/format';

  /** `whole` says what is exported when no row is ticked. The children give way to the ticked rows. */
  let { whole, children }: { whole: string; children?: Snippet } = $props();

  const ticked = $derived(`${number(picks.count)} selected`);

  /** The button goes away, and the focus must not go with it. */
  function clear(): void {
    picks.clear();
    navigation.focusBox();
  }
</script>

<div class="foot row small">
  <div class="grow row start">
    {#if picks.count}<IconButton icon={XIcon} label="Select none" onclick={clear} />{:else}{@render children?.()}{/if}
    <span class="ticked clip" aria-live="polite">{picks.count ? ticked : ''}</span>
  </div>
  {#if picks.count}
    <Menu icon={EllipsisIcon} label="Actions for the selected" text="Actions" items={() => listActions.items()} />
  {:else}
    <button
      class="button quiet"
      aria-label="Make a table"
      title="Make a table, to ask each of these documents the same questions"
      onclick={() => listActions.makeTable()}
    >
      <TableIcon />Table
    </button>
  {/if}
  <ExportButtons what="results" scope={picks.count ? ticked : whole} save={(choice) => listActions.export(choice)} />
</div>

<style>
  .foot {
    --icon: 14px;
    gap: 0;
    padding: 0 var(--space-half) 0 10px;
  }
  .start {
    gap: 0;
  }
  .ticked {
    color: var(--text);
    font-weight: var(--strong);
  }
</style>
