<!-- Where the matches and the collected passages lie, drawn along the scroll bar of the pane that it covers. -->
<script lang="ts">
  import type { Match } from '../api/types/Match';
  import { collected } from '../state/collected.svelte';
  import { reader } from '../state/reader.svelte';

  /** `share` tells how far down the whole document a match lies, from 0 to 1. */
  let { share }: { share: (match: Match) => number } = $props();

  /** Closer marks would be drawn over each other. */
  const STEPS = 400;

  const step = (match: Match): number => Math.round(Math.max(0, Math.min(share(match), 1)) * STEPS);
  const steps = $derived(new Set(reader.matches.map(step)));
  const current = $derived(reader.matches[reader.matchAt]);
  const kept = $derived(reader.document ? collected.in(reader.document.id) : []);
</script>

<div class="marks" aria-hidden="true">
  {#each steps as at (at)}<i style:top="{(100 * at) / STEPS}%"></i>{/each}
  {#each new Set(kept.map(({ index }) => step({ index, page: null }))) as at (at)}<b style:top="{(100 * at) / STEPS}%"
    ></b>{/each}
  {#if current}<i class="current" style:top="{(100 * step(current)) / STEPS}%"></i>{/if}
</div>

<style>
  .marks {
    position: absolute;
    inset: 2px 0 6px auto;
    width: 12px;
    pointer-events: none;
  }
  i {
    position: absolute;
    right: 1px;
    width: 8px;
    height: 2px;
    background: var(--mark-tick);
  }
  b {
    position: absolute;
    right: 12px;
    width: 6px;
    height: 6px;
    margin-top: -2px;
    border-radius: 50%;
    background: var(--mark-collected);
  }
  .current {
    right: 0;
    width: 12px;
    height: 4px;
    margin-top: -1px;
    background: var(--accent);
  }
</style>
