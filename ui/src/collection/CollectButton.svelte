<!-- In the reader: adds the selection, or else the passage, to a collection. -->
<script lang="ts">
  import BookmarkPlusIcon from '@lucide/svelte/icons/bookmark-plus';
  import ChevronDownIcon from '@lucide/svelte/icons/chevron-down';
  import type { QuoteRequest } from '../api/types/QuoteRequest';
  import IconButton from '../controls/IconButton.svelte';
  import Menu, { type MenuItem } from '../controls/Menu.svelte';
  import { nameOf, quotes } from '../state/quotes.svelte';
  import { reader } from '../state/reader.svelte';
  import NameDialog from './NameDialog.svelte';

  /** What waits for its new collection to be named. */
  let waiting: QuoteRequest | null = $state.raw(null);

  function destinations(): MenuItem[] {
    const request = reader.toQuote;
    if (!request) return [];
    const known = quotes.collections.map((collection, index) => ({
      label: nameOf(collection),
      under: index === 0 ? 'Add to' : undefined,
      hint: collection === quotes.current ? 'in use' : undefined,
      run: () => quotes.collect(request, collection),
    }));
    return [...known, { label: 'A new collection…', run: () => (waiting = request) }];
  }
</script>

<IconButton
  icon={BookmarkPlusIcon}
  label="Add to the collection"
  title="Add the {reader.selection ? 'selection' : 'passage'} to {quotes.current?.name ?? 'the collection'}"
  disabled={!reader.canQuote}
  onmousedown={(event) => event.preventDefault()}
  onclick={() => reader.collect()}
/>
{#if quotes.collections.length > 1}
  <Menu icon={ChevronDownIcon} label="Add to another collection" disabled={!reader.canQuote} items={destinations} />
{/if}
{#if waiting}
  <NameDialog
    collection={null}
    onnamed={(collection) => waiting && quotes.collect(waiting, collection)}
    onclose={() => (waiting = null)}
  />
{/if}
