<script lang="ts">
  import CircleAlertIcon from '@lucide/svelte/icons/circle-alert';
  import ListFilterIcon from '@lucide/svelte/icons/list-filter';
  import RefreshCwIcon from '@lucide/svelte/icons/refresh-cw';
  import SearchXIcon from '@lucide/svelte/icons/search-x';
  import ThumbsDownIcon from '@lucide/svelte/icons/thumbs-down';
  import ThumbsUpIcon from '@lucide/svelte/icons/thumbs-up';
  import Browser from '../browsing/Browser.svelte';
  import QuoteHits from '../collection/QuoteHits.svelte';
  import Blank from '../controls/Blank.svelte';
  import IconButton from '../controls/IconButton.svelte';
  import Waiting from '../controls/Waiting.svelte';
  import { completions } from '../state/completion.svelte';
  import { library } from '../state/library.svelte';
  import { navigation } from '../state/navigation.svelte';
  import { search } from '../state/search.svelte';
  import HitList from './HitList.svelte';
  import ListFoot from './ListFoot.svelte';
  import Summary from './Summary.svelte';

  const advice = $derived.by(() => {
    if (library.overview?.activity.reading) return 'Files are still being read. Hits appear here as they come.';
    if (search.filterCount) return 'Nothing that passes these filters matches. Try removing one.';
    return search.like ? 'No other document can be searched by meaning yet.' : 'Try other words, or fewer.';
  });

  const hasMatches = $derived(search.rows.some(({ hit }) => hit.is_match));

  /** The button goes away, and the focus must not go with it. */
  function refresh(): void {
    search.refresh();
    navigation.focusBox();
  }
</script>

{#if search.folder && search.source}
  <Browser source={search.source} folder={search.folder} />
{:else if search.failure}
  <Blank icon={CircleAlertIcon} title="The search failed" text={search.failure.message}>
    <button class="button" onclick={refresh}>Try again</button>
  </Blank>
{:else if search.results}
  <Summary results={search.results} />
  <QuoteHits />
  {#if search.rows.length}
    <HitList />
    {#if search.heldBack}
      <button class="button primary refresh" onclick={refresh}>
        <RefreshCwIcon />Show {search.heldBack} results
      </button>
    {/if}
    {#if navigation.page === 'search'}
      <ListFoot whole={hasMatches ? 'All matches' : 'The hits on show'}>
        {#if search.selectedRow && search.query.trim()}
          <IconButton icon={ThumbsUpIcon} label="Steer toward this hit" onclick={() => navigation.steer('like')} />
          <IconButton
            icon={ThumbsDownIcon}
            label="Steer away from this hit"
            onclick={() => navigation.steer('unlike')}
          />
        {/if}
      </ListFoot>
    {/if}
  {:else if completions.offers.length && completions.at < 0}
    <Blank icon={ListFilterIcon} title="Finish the filter" text="Tab takes one of the values above." />
  {:else}
    <Blank icon={SearchXIcon} title="No hits" text={advice} />
  {/if}
{:else if search.like}
  <Waiting title="Looking for similar documents" />
{/if}
