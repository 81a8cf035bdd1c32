<script lang="ts">
  import BookmarkIcon from '@lucide/svelte/icons/bookmark';
  import BoxIcon from '@lucide/svelte/icons/box';
  import FileDiffIcon from '@lucide/svelte/icons/file-diff';
  import FilePlusIcon from '@lucide/svelte/icons/file-plus';
  import FilesIcon from '@lucide/svelte/icons/files';
  import FolderPlusIcon from '@lucide/svelte/icons/folder-plus';
  import InfoIcon from '@lucide/svelte/icons/info';
  import KeyboardIcon from '@lucide/svelte/icons/keyboard';
  import MapIcon from '@lucide/svelte/icons/map';
  import PanelLeftIcon from '@lucide/svelte/icons/panel-left';
  import SearchIcon from '@lucide/svelte/icons/search';
  import SettingsIcon from '@lucide/svelte/icons/settings';
  import TableIcon from '@lucide/svelte/icons/table-2';
  import TriangleAlertIcon from '@lucide/svelte/icons/triangle-alert';
  import type { Overview } from '../api/types/Overview';
  import IconButton from '../controls/IconButton.svelte';
  import { NO_FILTERS } from '../search/filters';
  import { layout } from '../state/layout.svelte';
  import { library } from '../state/library.svelte';
  import { navigation, type PageName } from '../state/navigation.svelte';
  import { quotes } from '../state/quotes.svelte';
  import { search } from '../state/search.svelte';
  import { tables } from '../state/tables.svelte';
  import Logo from './Logo.svelte';
  import { problemCount } from './progress';
  import SidebarItem from './SidebarItem.svelte';
  import Sources from './Sources.svelte';

  let { overview }: { overview: Overview } = $props();

  function leadsTo(page: PageName): { current: boolean; onclick: () => void } {
    return { current: navigation.page === page, onclick: () => navigation.go(page) };
  }

  /** A second click leads on to the saved and recent searches. */
  function toSearch(): void {
    if (navigation.page === 'search' && search.active) navigation.find('', NO_FILTERS);
    else navigation.toSearch();
  }
</script>

<div class="top row">
  <h1 class={['row grow', { unseen: layout.folded }]}><Logo size={24} />Kindred</h1>
  <IconButton
    icon={PanelLeftIcon}
    label={layout.folded ? 'Unfold the sidebar' : 'Fold the sidebar'}
    onclick={() => (layout.folded = !layout.folded)}
  />
</div>
<div class="group">
  <SidebarItem
    icon={SearchIcon}
    label="Search"
    current={navigation.page === 'search' && !search.folder}
    onclick={toSearch}
  />
  <SidebarItem
    icon={TableIcon}
    label="Tables"
    count={tables.all.value?.length}
    current={navigation.page === 'tables'}
    onclick={() => tables.visit()}
  />
  <SidebarItem icon={BookmarkIcon} label="Collections" count={quotes.total} {...leadsTo('collection')} />
</div>
{#if !layout.folded}<h2 class="caption">Sources</h2>{/if}
<div class={['group sources', { folded: layout.folded }]}>
  {#if !layout.folded}<Sources />{/if}
  <SidebarItem icon={FolderPlusIcon} label="Add folder" quiet onclick={() => library.add('folders')} />
  <SidebarItem icon={FilePlusIcon} label="Add files" quiet onclick={() => library.add('files')} />
</div>
<div class="group end">
  <SidebarItem icon={MapIcon} label="Map" quiet {...leadsTo('map')} />
  <SidebarItem icon={FilesIcon} label="Duplicates" quiet {...leadsTo('duplicates')} />
  <SidebarItem icon={FileDiffIcon} label="Compare" quiet {...leadsTo('compare')} />
</div>
<div class="group end">
  <SidebarItem
    icon={TriangleAlertIcon}
    label="Problems"
    quiet
    count={problemCount(overview)}
    {...leadsTo('problems')}
  />
  <SidebarItem icon={BoxIcon} label="Models" quiet {...leadsTo('models')} />
  <SidebarItem icon={SettingsIcon} label="Settings" quiet {...leadsTo('settings')} />
  <div class="about">
    <SidebarItem icon={InfoIcon} label="About" quiet {...leadsTo('about')} />
    {#if !layout.folded}<IconButton
        icon={KeyboardIcon}
        label="Keyboard shortcuts"
        onclick={() => (navigation.showsShortcuts = true)}
      />{/if}
  </div>
</div>

<style>
  .top {
    flex: none;
    height: var(--bar);
    padding: 0 10px;
  }
  h1 {
    padding-left: 2px;
    font-size: var(--type-reading);
  }
  h2 {
    padding: var(--space-3) var(--space-2) var(--space-half);
  }
  .group {
    padding: 0 var(--space-1);
  }
  .sources {
    flex: 1;
    min-height: 0;
    overflow: hidden auto;
  }
  .folded {
    margin-top: var(--space-1);
    padding-top: var(--space-1);
    border-top: var(--hairline);
  }
  .end {
    padding-block: var(--space-half);
    border-top: var(--hairline);
  }
  .about {
    display: flex;
    align-items: center;
    gap: var(--space-half);
  }
</style>
