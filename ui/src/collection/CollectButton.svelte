<!-- In the reader: adds the selection, or else the passage, to the collection in use, and shows whether it is there. -->
<script lang="ts">
  import BookmarkIcon from '@lucide/svelte/icons/bookmark';
  import type { DocumentRef } from '../api/types/DocumentRef';
  import { collected } from '../state/collected.svelte';
  import { quotes } from '../state/quotes.svelte';
  import { reader } from '../state/reader.svelte';

  let { id }: { id: DocumentRef } = $props();

  const name = $derived(quotes.current?.name ?? 'the collection');
  const isThere = $derived(
    !reader.selection &&
      collected.in(id).some(({ index, collection }) => index === reader.at?.index && collection === quotes.current?.id),
  );
</script>

<button
  class={['button', { there: isThere }]}
  title={isThere ? `This passage is in ${name}` : `Add the ${reader.selection ? 'selection' : 'passage'} to ${name}`}
  disabled={!reader.canQuote}
  onmousedown={(event) => event.preventDefault()}
  onclick={() => reader.collect()}
>
  <BookmarkIcon />{isThere ? 'Collected' : 'Collect'}
</button>

<style>
  button {
    padding: 0 10px 0 var(--space-1);
  }
  .there {
    border-color: transparent;
    background: var(--added-wash);
    color: var(--added);
  }
  .there :global(.lucide) {
    fill: currentColor;
  }
</style>
