<!-- The documents of a folder. Only those near the view exist. -->
<script lang="ts">
  import { VList, type VListHandle } from 'virtua/svelte';
  import type { DocumentRef } from '../api/types/DocumentRef';
  import { handleListKey } from '../search/listKeys';
  import { namesAmong } from '../search/names';
  import { rowAttributes } from '../search/rowAttributes';
  import { hitKey } from '../search/rows';
  import { browsing } from '../state/browsing.svelte';
  import { layout } from '../state/layout.svelte';
  import { reader } from '../state/reader.svelte';
  import { watch } from '../state/watch.svelte';
  import DocumentRow from './DocumentRow.svelte';
  import RowForm from './RowForm.svelte';

  let { ids, folder }: { ids: DocumentRef[]; folder: string } = $props();

  let list: VListHandle | undefined = $state();
  let scrolled = $state(0);
  const rowHeight = $derived(layout.compact ? 29 : 48);
  const namesOf = $derived(namesAmong(Object.values(browsing.entries).filter((entry) => entry !== null)));
  /** Its details come with it to the reader. */
  const corrected = $derived(
    reader.document && hitKey(reader.document) === browsing.correcting ? reader.document : null,
  );

  watch(
    () => [browsing.answers, list],
    () => list?.scrollToIndex(Math.max(browsing.at, 0), { align: 'center' }),
  );
  watch(
    () => `${browsing.at} ${browsing.correcting}`,
    () => browsing.at >= 0 && list?.scrollToIndex(browsing.at, { align: 'nearest' }),
  );
</script>

<div
  class="list"
  role="presentation"
  onpointermove={() => (browsing.hovered = true)}
  onpointerleave={() => (browsing.hovered = false)}
>
  {#key rowHeight}
    <VList
      bind:this={list}
      data={ids}
      itemSize={rowHeight}
      keepMounted={browsing.at < 0 ? [] : [browsing.at]}
      id="hits"
      role="listbox"
      tabindex={0}
      aria-label="Documents"
      aria-multiselectable="true"
      aria-activedescendant={browsing.selected ?? undefined}
      onkeydown={handleListKey}
      onscroll={(offset) => browsing.scrolledTo(Math.floor((scrolled = offset) / rowHeight))}
    >
      {#snippet children(id, index)}
        {const key = $derived(hitKey({ id }))}
        {const entry = $derived(browsing.entries[key])}
        <div
          {...rowAttributes(key, () => browsing.select(index))}
          class="list-row entry faint"
          style:height="{rowHeight}px"
          aria-posinset={index + 1}
          aria-setsize={ids.length}
        >
          {#if entry}
            <DocumentRow {entry} {index} {folder} isTitled={namesOf(entry).lead === entry.title} />
          {:else if entry === null}
            No longer in the library
          {:else}
            <span class="unseen">Loading</span>
          {/if}
        </div>
      {/snippet}
    </VList>
  {/key}
  {#if corrected}
    {#key corrected.id}
      <RowForm
        document={corrected}
        top={browsing.at * rowHeight - scrolled}
        onclose={() => (browsing.correcting = null)}
      />
    {/key}
  {/if}
</div>

<style>
  .list {
    position: relative;
    flex: 1;
    min-height: 0;
  }
  .entry {
    display: flex;
    flex-direction: column;
    justify-content: center;
  }
</style>
