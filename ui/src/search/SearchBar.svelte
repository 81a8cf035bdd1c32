<!-- The strip above every page: back and forward, the search box, and its buttons. -->
<script lang="ts">
  import ArrowLeftIcon from '@lucide/svelte/icons/arrow-left';
  import ArrowRightIcon from '@lucide/svelte/icons/arrow-right';
  import ListFilterIcon from '@lucide/svelte/icons/list-filter';
  import StarIcon from '@lucide/svelte/icons/star';
  import IconButton from '../controls/IconButton.svelte';
  import { collection } from '../state/collection.svelte';
  import { navigation } from '../state/navigation.svelte';
  import { search } from '../state/search.svelte';
  import CompletionStrip from './CompletionStrip.svelte';
  import SearchBox from './SearchBox.svelte';

  const saved = $derived(collection.saved(search.written, search.filters) !== undefined);
</script>

<div class="bar row" role="search">
  <div class="history">
    <IconButton
      icon={ArrowLeftIcon}
      label="Back"
      disabled={!navigation.behind.length}
      onclick={() => navigation.back()}
    />
    <IconButton
      icon={ArrowRightIcon}
      label="Forward"
      disabled={!navigation.ahead.length}
      onclick={() => navigation.forward()}
    />
  </div>
  <SearchBox />
  {#if navigation.showsHits}
    <IconButton
      icon={StarIcon}
      label="Save this search"
      aria-pressed={saved}
      disabled={!search.active || search.like !== null}
      onclick={() => collection.toggleSaved(search.written, search.filters)}
    />
    <button
      class="button quiet"
      aria-label="Filters"
      aria-expanded={navigation.showsFilters}
      onclick={() => (navigation.showsFilters = !navigation.showsFilters)}
    >
      <ListFilterIcon />Filters
    </button>
  {/if}
</div>
<CompletionStrip />

<style>
  .bar {
    flex: none;
    height: var(--bar);
    padding: 0 var(--space-1);
    border-bottom: var(--hairline);
  }
  .history {
    display: flex;
  }
</style>
