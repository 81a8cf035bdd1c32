<!-- The clusters' labels, above all points. The list beside the map gives them to screen readers. -->
<script lang="ts">
  import type { Cluster } from '../api/types/Cluster';
  import { placeLabels } from './labels';
  import type { View } from './view';

  let { clusters, view }: { clusters: Cluster[]; view: View } = $props();

  let layer: HTMLElement | undefined = $state();
  const ruler = $derived.by(() => {
    const context = layer && document.createElement('canvas').getContext('2d');
    if (!layer || !context) return null;
    const { fontWeight, fontSize, fontFamily } = getComputedStyle(layer);
    context.font = `${fontWeight} ${fontSize} ${fontFamily}`;
    return context;
  });
  const labels = $derived(ruler ? placeLabels(clusters, view, (text) => ruler.measureText(text).width) : []);
</script>

<div class="labels small" aria-hidden="true" bind:this={layer}>
  {#each labels as { text, x, y }, index (index)}<bdi style:left="{x}px" style:top="{y}px">{text}</bdi>{/each}
</div>

<style>
  div {
    position: absolute;
    inset: 0;
    font-weight: var(--strong);
    pointer-events: none;
  }
  bdi {
    position: absolute;
    padding: 0 5px;
    border: var(--hairline);
    border-radius: 4px;
    background: var(--ground);
    line-height: 16px;
    opacity: 0.92;
    translate: -50% -50%;
    white-space: nowrap;
  }
</style>
