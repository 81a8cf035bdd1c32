<!-- The documents of a folder. Only those near the view exist. -->
<script lang="ts">
  import { VList, type VListHandle } from 'virtua/svelte';
  import type { DocumentRef } from '../api/types/DocumentRef';
  import TypeIcon from '../controls/TypeIcon.svelte';
  import { handleListKey } from '../search/listKeys';
  import { hitKey } from '../search/rows';
  import { browsing } from '../state/browsing.svelte';
  import { reader } from '../state/reader.svelte';
  import { watch } from '../state/watch.svelte';
  import { documentDate } from '../text/format';
  import { fileName, foldersBetween, nameOf } from '../text/paths';

  let { ids, folder }: { ids: DocumentRef[]; folder: string } = $props();

  const ROW_HEIGHT = 52;

  let list: VListHandle;

  watch(
    () => browsing.answers,
    () => list.scrollToIndex(Math.max(browsing.at, 0), { align: 'center' }),
  );
  watch(
    () => browsing.at,
    (at) => at >= 0 && list.scrollToIndex(at, { align: 'nearest' }),
  );
</script>

<div
  class="list"
  role="presentation"
  style:--row-height="{ROW_HEIGHT}px"
  onpointermove={() => (browsing.hovered = true)}
  onpointerleave={() => (browsing.hovered = false)}
>
  <VList
    bind:this={list}
    data={ids}
    itemSize={ROW_HEIGHT}
    keepMounted={browsing.at < 0 ? [] : [browsing.at]}
    id="hits"
    role="listbox"
    tabindex={0}
    aria-label="Documents"
    aria-activedescendant={browsing.selected ?? undefined}
    onkeydown={handleListKey}
    onscroll={(offset) => browsing.scrolledTo(Math.floor(offset / ROW_HEIGHT))}
  >
    {#snippet children(id, index)}
      {const key = $derived(hitKey({ id }))}
      {const entry = $derived(browsing.entries[key])}
      <!-- The list has the focus and handles the keys. -->
      <!-- svelte-ignore a11y_click_events_have_key_events, a11y_interactive_supports_focus -->
      <div
        id={key}
        class="entry faint"
        role="option"
        aria-selected={index === browsing.at}
        aria-posinset={index + 1}
        aria-setsize={ids.length}
        onclick={() => browsing.select(index)}
        ondblclick={() => reader.openFile()}
      >
        {#if entry}
          {const name = $derived(nameOf(entry))}
          {const steps = $derived([
            ...foldersBetween(folder, entry.path),
            ...(entry.member ? [fileName(entry.path)] : []),
          ])}
          <div class="row">
            <TypeIcon type={entry.file_type} />
            <span class="name grow clip" dir="auto" title={entry.path}>{name}</span>
            <span class="fact small figures">{documentDate(entry)}</span>
          </div>
          <div class="below row small">
            <span class="grow clip" dir="auto">
              {name.startsWith(entry.title) ? entry.file_type.toUpperCase() : entry.title}
            </span>
            <span class="place clip"><bdi>{steps.join(' › ')}</bdi></span>
          </div>
        {:else if entry === null}
          No longer in the library
        {:else}
          <span class="unseen">Loading</span>
        {/if}
      </div>
    {/snippet}
  </VList>
</div>

<style>
  .list {
    flex: 1;
    min-height: 0;
  }
  .entry {
    display: flex;
    flex-direction: column;
    justify-content: center;
    height: var(--row-height);
    padding: 0 var(--space-2);
    border-bottom: var(--hairline);
  }
  .entry:hover {
    background: var(--ground-side);
  }
  .entry[aria-selected='true'] {
    background: var(--accent-wash);
    box-shadow: inset 2px 0 var(--accent);
  }
  .name {
    color: var(--text);
  }
  .fact {
    flex: none;
  }
  .below {
    padding-left: var(--space-3);
  }
  .place {
    max-width: 45%;
  }
</style>
