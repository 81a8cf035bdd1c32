<!-- In a row: a full bookmark if its passage is collected, and an empty one if others of its document are. -->
<script lang="ts">
  import BookmarkIcon from '@lucide/svelte/icons/bookmark';
  import type { DocumentRef } from '../api/types/DocumentRef';
  import { collected } from '../state/collected.svelte';
  import { count } from '../text/format';

  let { id, passage }: { id: DocumentRef; passage?: number } = $props();

  const indexes = $derived(new Set(collected.in(id).map(({ index }) => index)));
  const full = $derived(passage === undefined || indexes.has(passage));
  const says = $derived(full && passage !== undefined ? 'Collected' : `${count(indexes.size, 'passage')} collected`);
</script>

{#if indexes.size}
  <span class={['collected', { full }]} role="img" aria-label={says} title={says}><BookmarkIcon /></span>
{/if}

<style>
  span {
    --icon: 14px;
    display: flex;
    flex: none;
    color: var(--mark-collected);
  }
  .full :global(.lucide) {
    fill: currentColor;
  }
</style>
