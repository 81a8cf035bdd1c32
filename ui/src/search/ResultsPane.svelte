<script lang="ts">
  import CircleAlertIcon from '@lucide/svelte/icons/circle-alert';
  import RefreshCwIcon from '@lucide/svelte/icons/refresh-cw';
  import SearchXIcon from '@lucide/svelte/icons/search-x';
  import Blank from '../controls/Blank.svelte';
  import ExportButtons from '../controls/ExportButtons.svelte';
  import { library } from '../state/library.svelte';
  import { search } from '../state/search.svelte';
  import { chips } from './filters';
  import HitList from './HitList.svelte';
  import RerankSwitch from './RerankSwitch.svelte';
  import Summary from './Summary.svelte';

  const advice = $derived.by(() => {
    if (library.overview?.activity.reading) return 'Files are still being read. Hits appear here as they come.';
    return chips(search.filters).length
      ? 'Nothing that passes these filters matches. Try removing one.'
      : 'Try other words, or fewer.';
  });
</script>

{#if search.failure}
  <Blank icon={CircleAlertIcon} title="The search failed" text={search.failure.message}>
    <button class="button" onclick={() => search.refresh()}>Try again</button>
  </Blank>
{:else if search.results}
  <Summary results={search.results} />
  {#if search.rows.length}
    <HitList />
    {#if search.outdated}
      <button class="button primary refresh" onclick={() => search.refresh()}>
        <RefreshCwIcon />Show newer results
      </button>
    {/if}
    <div class="foot row small">
      <RerankSwitch />
      <ExportButtons what="results" save={(format) => search.export(format)} />
    </div>
  {:else}
    <Blank icon={SearchXIcon} title="No hits" text={advice} />
  {/if}
{/if}

<style>
  .foot {
    --icon: 14px;
    flex: none;
    justify-content: space-between;
    gap: 0;
    height: 36px;
    padding: 0 var(--space-half) 0 var(--space-2);
    border-top: var(--hairline);
    color: var(--text-soft);
  }
  .refresh {
    --icon: 14px;
    position: absolute;
    bottom: var(--space-6);
    align-self: center;
    border-radius: 14px;
    box-shadow: var(--shadow);
  }
</style>
