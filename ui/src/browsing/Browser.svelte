<!-- A source with no query: its folders, and the documents at any depth in the chosen one. -->
<script lang="ts">
  import ArrowDownIcon from '@lucide/svelte/icons/arrow-down-wide-narrow';
  import ArrowUpIcon from '@lucide/svelte/icons/arrow-up-narrow-wide';
  import CircleAlertIcon from '@lucide/svelte/icons/circle-alert';
  import FolderOpenIcon from '@lucide/svelte/icons/folder-open';
  import RefreshCwIcon from '@lucide/svelte/icons/refresh-cw';
  import SearchIcon from '@lucide/svelte/icons/search';
  import { onDestroy } from 'svelte';
  import type { FolderSort } from '../api/types/FolderSort';
  import Blank from '../controls/Blank.svelte';
  import IconButton from '../controls/IconButton.svelte';
  import Segments from '../controls/Segments.svelte';
  import CompactButton from '../search/CompactButton.svelte';
  import ListFoot from '../search/ListFoot.svelte';
  import { browsing } from '../state/browsing.svelte';
  import { folderTree } from '../state/folderTree.svelte';
  import { library } from '../state/library.svelte';
  import { navigation } from '../state/navigation.svelte';
  import { reader } from '../state/reader.svelte';
  import { RECHECK_MS } from '../state/search.svelte';
  import { watch, watchCalmly } from '../state/watch.svelte';
  import { count } from '../text/format';
  import { fileName } from '../text/paths';
  import DocumentList from './DocumentList.svelte';
  import FolderTree from './FolderTree.svelte';

  let { source, folder }: { source: string; folder: string } = $props();

  const SORTS: [FolderSort, string][] = [
    ['name', 'Name'],
    ['date', 'Date'],
    ['type', 'Type'],
  ];
  const { ids, sort, descending } = $derived(browsing);

  watch(
    () => folder,
    () => browsing.open(folder),
  );
  watchCalmly(
    () => library.revision,
    RECHECK_MS,
    () => {
      browsing.libraryChanged();
      folderTree.countAgain(source);
    },
  );
  // Whatever closes the reader ends the selection.
  watch(
    () => !reader.document && !reader.loading && !reader.failure,
    (closed) => closed && (browsing.at = -1),
  );
  onDestroy(() => browsing.close());

  /** The button goes away, and the focus must not go with it. */
  function refresh(): void {
    browsing.refresh();
    navigation.focusBox();
  }
</script>

<FolderTree {source} {folder} />
<div class="head row small">
  <p role="status" class="grow clip faint">{ids ? count(ids.length, 'document') : 'Listing…'}</p>
  <Segments label="Sort by" options={SORTS} value={sort} onchange={(sort) => browsing.sortBy(sort)} />
  <IconButton
    icon={descending ? ArrowDownIcon : ArrowUpIcon}
    label={descending ? 'Descending. Reverse the order' : 'Ascending. Reverse the order'}
    onclick={() => browsing.sortBy(sort, !descending)}
  />
  <CompactButton />
</div>
{#if browsing.failure}
  <Blank icon={CircleAlertIcon} title="The folder cannot be listed" text={browsing.failure.message}>
    <button class="button" onclick={refresh}>Try again</button>
  </Blank>
{:else if ids?.length}
  <DocumentList {ids} {folder} />
  {#if browsing.outdated}
    <button class="button primary refresh" onclick={refresh}><RefreshCwIcon />Show the changes</button>
  {/if}
  <ListFoot whole={count(ids.length, 'document')}>
    <button class="scope button quiet" onclick={() => navigation.focusBox()}>
      <SearchIcon /><span class="clip">Search in <bdi>{fileName(folder)}</bdi></span>
    </button>
  </ListFoot>
{:else if ids}
  <Blank
    icon={FolderOpenIcon}
    title="No documents"
    text={library.overview?.activity.reading
      ? 'Files are still being read. They appear here as they come.'
      : 'Nothing in this folder has text to search.'}
  />
{/if}

<style>
  .head {
    --control: 24px;
    flex: none;
    gap: var(--space-half);
    height: 36px;
    padding: 0 var(--space-1) 0 var(--space-2);
    border-bottom: var(--hairline);
  }
  .head :global(label) {
    padding: 0 var(--space-1);
  }
  .scope {
    flex: initial;
    min-width: 0;
  }
</style>
