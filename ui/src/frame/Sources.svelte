<script lang="ts">
  import EllipsisIcon from '@lucide/svelte/icons/ellipsis';
  import FileTextIcon from '@lucide/svelte/icons/file-text';
  import FolderIcon from '@lucide/svelte/icons/folder';
  import UnplugIcon from '@lucide/svelte/icons/unplug';
  import IconButton from '../controls/IconButton.svelte';
  import { NO_FILTERS } from '../search/filters';
  import { library } from '../state/library.svelte';
  import { navigation } from '../state/navigation.svelte';
  import { search } from '../state/search.svelte';
  import { distinctName } from '../text/paths';
  import SidebarItem from './SidebarItem.svelte';
  import SourceDialog from './SourceDialog.svelte';

  let opened: number | null = $state(null);
  const openedSource = $derived(library.sources.find((source) => source.id === opened));
</script>

<ul>
  {#each library.sources as source (source.id)}
    {const name = $derived(distinctName(source.path, library.sourcePaths))}
    <li class={{ offline: source.offline }}>
      <SidebarItem
        icon={source.offline ? UnplugIcon : source.is_folder ? FolderIcon : FileTextIcon}
        label={source.offline ? `${name} (offline)` : name}
        title={source.path}
        count={source.is_folder ? source.documents : undefined}
        current={navigation.page === 'search' && search.folder !== null && search.source === source.path}
        onclick={() =>
          source.is_folder
            ? navigation.browse(source.path)
            : navigation.find('', { ...NO_FILTERS, within: [source.path] })}
      />
      <span class="options">
        <IconButton icon={EllipsisIcon} label="Options for {name}" onclick={() => (opened = source.id)} />
      </span>
    </li>
  {/each}
</ul>
{#if openedSource}<SourceDialog source={openedSource} onclose={() => (opened = null)} />{/if}

<style>
  li {
    position: relative;
  }
  .offline > :global(button > .lucide) {
    color: var(--warning);
  }
  .options {
    position: absolute;
    top: calc(50% - var(--control) / 2);
    right: 2px;
    border-radius: var(--radius);
    background: var(--ground-side);
    opacity: 0;
  }
  li:hover .options,
  li:has(:focus-visible) .options {
    opacity: 1;
  }
  li:hover :global(.count),
  li:has(:focus-visible) :global(.count) {
    visibility: hidden;
  }
</style>
