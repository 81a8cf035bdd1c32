<!-- Above the hits: the way to the collected quotes that have the query's words. -->
<script lang="ts">
  import BookmarkIcon from '@lucide/svelte/icons/bookmark';
  import { navigation } from '../state/navigation.svelte';
  import { quotes } from '../state/quotes.svelte';
  import { search } from '../state/search.svelte';
  import { watch } from '../state/watch.svelte';
  import { count } from '../text/format';

  const found = quotes.matching(() => search.query);

  // Not when a quote is collected: the line would move the hits under the pointer.
  watch(
    () => search.query,
    () => found.load(),
  );

  function show(): void {
    quotes.find(search.query);
    navigation.go('collection');
  }
</script>

{#if found.value?.length}
  <button class="row link small" onclick={show}>
    <BookmarkIcon />{count(found.value.length, 'collected quote has', 'collected quotes have')} these words
  </button>
{/if}

<style>
  button {
    --icon: 14px;
    flex: none;
    min-height: var(--control);
    padding: 0 var(--space-2);
    border-bottom: var(--hairline);
    border-radius: 0;
  }
</style>
