<script lang="ts">
  import type { LucideIcon } from '@lucide/svelte';
  import XIcon from '@lucide/svelte/icons/x';
  import type { KeptSearch } from '../api/types/KeptSearch';
  import IconButton from '../controls/IconButton.svelte';
  import { collection } from '../state/collection.svelte';
  import { navigation } from '../state/navigation.svelte';
  import { inWords } from './filters';

  let { title, icon: Icon, searches }: { title: string; icon: LucideIcon; searches: KeptSearch[] } = $props();
</script>

{#if searches.length}
  <div>
    <h3 class="caption">{title}</h3>
    <ul aria-label="{title} searches">
      {#each searches as { id, query, filters } (id)}
        {const scope = $derived(inWords(filters))}
        <li class="row">
          <button class="row grow faint" onclick={() => navigation.find(query, filters)}>
            <Icon />
            <span class="query clip" dir="auto">{query || 'All documents'}</span>
            <span class="clip small">{scope}</span>
          </button>
          <IconButton icon={XIcon} label="Forget {query || scope}" onclick={() => collection.forget(id)} />
        </li>
      {/each}
    </ul>
  </div>
{/if}

<style>
  ul {
    margin: var(--space-half) calc(-1 * var(--space-1)) 0;
  }
  li {
    --icon: 14px;
    border-radius: var(--radius);
  }
  li:hover {
    background: var(--ground-hover);
  }
  li:not(:hover, :focus-within) > :global(:last-child) {
    opacity: 0;
  }
  button {
    height: var(--space-4);
    padding: 0 var(--space-1);
  }
  .query {
    color: var(--text);
  }
</style>
