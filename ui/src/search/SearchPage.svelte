<script lang="ts">
  import Splitter from '../controls/Splitter.svelte';
  import Reader from '../reader/Reader.svelte';
  import { layout } from '../state/layout.svelte';
  import { library } from '../state/library.svelte';
  import { navigation } from '../state/navigation.svelte';
  import { search } from '../state/search.svelte';
  import FilterChips from './FilterChips.svelte';
  import FilterPanel from './FilterPanel.svelte';
  import ModelBanner from './ModelBanner.svelte';
  import ResultsPane from './ResultsPane.svelte';
  import Start from './Start.svelte';

  let width = $state(400);
  /** With nothing to read, the reason gets the whole width. */
  const barren = $derived(search.failure !== null || search.results?.results.length === 0);
</script>

<h2 class="unseen">Search</h2>
<ModelBanner />
{#if navigation.showsFilters}<FilterPanel />{/if}
<FilterChips />
{#if search.active}
  <div class="panes">
    <section class={['results', { barren, away: layout.readerOnly }]} aria-label="Results" style:width="{width}px">
      <ResultsPane />
    </section>
    {#if !barren}
      {#if !layout.readerOnly}
        <Splitter name="results-width" label="Width of the results" min={264} max={720} bind:width />
      {/if}
      <Reader />
    {/if}
  </div>
{:else if library.overview}
  <Start />
{/if}

<style>
  .panes {
    position: relative;
    display: flex;
    flex: 1;
    min-height: 0;
  }
  .results {
    position: relative;
    display: flex;
    flex: none;
    flex-direction: column;
    max-width: max(44%, 100% - 560px);
  }
  .barren {
    flex: 1;
    max-width: none;
  }
  /* It keeps its size, and so its place in the list. */
  .away {
    position: absolute;
    height: 100%;
    visibility: hidden;
  }
</style>
