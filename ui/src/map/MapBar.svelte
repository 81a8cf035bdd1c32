<script lang="ts">
  import RefreshCwIcon from '@lucide/svelte/icons/refresh-cw';
  import Segments from '../controls/Segments.svelte';
  import { mapView, MOST_LIT } from '../state/mapView.svelte';
  import { search } from '../state/search.svelte';
  import { count } from '../text/format';
  import type { Colouring } from './groups';

  let { documents }: { documents: number } = $props();

  const COLOURINGS: [Colouring, string][] = [
    ['cluster', 'Cluster'],
    ['source', 'Source'],
    ['type', 'Type'],
  ];

  const { map } = mapView;
  const status = $derived.by(() => {
    if (map.busy) return 'Laying out the map…';
    const all = count(documents, 'document');
    if (!search.active) return all;
    return `${mapView.hits.length >= MOST_LIT ? 'The best ' : ''}${count(mapView.lit.length, 'hit')} among ${all}`;
  });
</script>

<div class="bar row small">
  <span class="faint" aria-hidden="true">Colour by</span>
  <Segments
    label="Colour by"
    options={COLOURINGS}
    value={mapView.colouring}
    onchange={(colouring) => (mapView.colouring = colouring)}
  />
  <p class="grow clip faint figures" role="status">{status}</p>
  {#if map.outdated}
    <button class="button" disabled={map.busy} title="The library has changed" onclick={() => mapView.load()}>
      <RefreshCwIcon />Update
    </button>
  {/if}
  <button
    class="button quiet"
    disabled={map.busy}
    title="Find the clusters again. Every document may move."
    onclick={() => mapView.layOutAnew()}
  >
    Lay out anew
  </button>
</div>

<style>
  .bar {
    --icon: 14px;
    flex: none;
    height: 44px;
    padding: 0 var(--space-1) 0 var(--space-2);
    border-bottom: var(--hairline);
  }
  p {
    padding-left: var(--space-1);
  }
</style>
