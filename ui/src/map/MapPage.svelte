<script lang="ts">
  import CircleAlertIcon from '@lucide/svelte/icons/circle-alert';
  import MapIcon from '@lucide/svelte/icons/map';
  import { onDestroy } from 'svelte';
  import Blank from '../controls/Blank.svelte';
  import Waiting from '../controls/Waiting.svelte';
  import Reader from '../reader/Reader.svelte';
  import FilterChips from '../search/FilterChips.svelte';
  import FilterPanel from '../search/FilterPanel.svelte';
  import ModelBanner from '../search/ModelBanner.svelte';
  import ResultsPane from '../search/ResultsPane.svelte';
  import { library } from '../state/library.svelte';
  import { mapView } from '../state/mapView.svelte';
  import { navigation } from '../state/navigation.svelte';
  import { reader } from '../state/reader.svelte';
  import { search } from '../state/search.svelte';
  import { watch } from '../state/watch.svelte';
  import { documentsDone } from '../text/documentsDone';
  import Legend from './Legend.svelte';
  import MapBar from './MapBar.svelte';
  import MapCanvas from './MapCanvas.svelte';

  const { map } = mapView;
  const reading = $derived(reader.document !== null || reader.failure !== null);

  mapView.load();
  watch(
    () => search.answers,
    () => mapView.widen(),
  );
  onDestroy(() => mapView.leave());

  function closeReader(): void {
    search.deselect();
    navigation.focusBox();
  }
</script>

<h2 class="unseen">Map</h2>
<ModelBanner />
{#if navigation.showsFilters}<FilterPanel />{/if}
<FilterChips />
{#if map.failure}
  <Blank icon={CircleAlertIcon} title="The map cannot be drawn" text={map.failure.message}>
    <button class="button" onclick={() => mapView.load()}>Try again</button>
  </Blank>
{:else if map.value?.points.length}
  <MapBar documents={map.value.points.length} />
  <div class={['panes', { reading }]}>
    <MapCanvas map={map.value} />
    <section aria-label={search.active ? 'Results' : 'Legend'}>
      {#if search.active}<ResultsPane />{:else}<Legend />{/if}
    </section>
    {#if reading}<div class="reader"><Reader onclose={closeReader} /></div>{/if}
  </div>
{:else if map.busy}
  <Waiting title="Laying out the map" text={documentsDone(library.overview?.activity.laying_out_map)} />
{:else}
  <Blank
    icon={MapIcon}
    title="Nothing to map yet"
    text="A document gets its place on the map once it can be searched by meaning."
  >
    {#if map.outdated}<button class="button" onclick={() => mapView.load()}>Look again</button>{/if}
  </Blank>
{/if}

<style>
  .panes {
    display: grid;
    flex: 1;
    grid-template: 'map list' minmax(0, 1fr) / minmax(0, 1fr) clamp(240px, 30%, 360px);
    min-height: 0;
  }
  .reading {
    grid-template: 'map reader' minmax(0, 3fr) 'list reader' minmax(0, 2fr) / minmax(0, 4fr) minmax(0, 5fr);
  }
  section {
    position: relative;
    display: flex;
    flex-direction: column;
    grid-area: list;
    overflow: hidden;
    border-left: var(--hairline);
  }
  .reading section {
    border-top: var(--hairline);
    border-left: 0;
  }
  .reader {
    display: flex;
    grid-area: reader;
    border-left: var(--hairline);
  }
</style>
