<!-- One quiet line that offers what Zotero and Obsidian have on this computer. -->
<script lang="ts">
  import PlusIcon from '@lucide/svelte/icons/plus';
  import XIcon from '@lucide/svelte/icons/x';
  import type { FoundSource } from '../api/types/FoundSource';
  import IconButton from '../controls/IconButton.svelte';
  import { foundSources } from '../state/foundSources.svelte';
  import { library } from '../state/library.svelte';
  import { watch } from '../state/watch.svelte';

  /** Further vaults move up as these are added or declined. */
  const MOST_OFFERS = 3;

  const offers = $derived(foundSources.value?.slice(0, MOST_OFFERS) ?? []);

  function nameOf({ kind, name }: FoundSource): string {
    return kind === 'zotero' ? 'your Zotero library' : `the Obsidian vault “${name}”`;
  }

  watch(
    () => `${library.path} ${library.sources.length}`,
    () => foundSources.load(),
  );
</script>

{#if offers.length}
  <ul aria-label="Found on this computer">
    {#each offers as found (found.path)}
      <li>
        <button class="button quiet" title={found.path} onclick={() => foundSources.add(found)}>
          <PlusIcon /><span class="clip">Add {nameOf(found)}</span>
        </button>
        <IconButton icon={XIcon} label="Do not offer {nameOf(found)}" onclick={() => foundSources.decline(found)} />
      </li>
    {/each}
  </ul>
{/if}

<style>
  ul {
    --control: 28px;
    --icon: 14px;
    margin: 0 calc(-1 * var(--space-1));
  }
  li {
    display: flex;
  }
  .button {
    flex: 0 1 auto;
    min-width: 0;
  }
  li:not(:hover, :focus-within) > :global(:last-child) {
    opacity: 0;
  }
</style>
