<script lang="ts">
  import BookOpenIcon from '@lucide/svelte/icons/book-open';
  import CircleAlertIcon from '@lucide/svelte/icons/circle-alert';
  import FileClockIcon from '@lucide/svelte/icons/file-clock';
  import UnplugIcon from '@lucide/svelte/icons/unplug';
  import WholeWordIcon from '@lucide/svelte/icons/whole-word';
  import Banner from '../controls/Banner.svelte';
  import Blank from '../controls/Blank.svelte';
  import Keys from '../controls/Keys.svelte';
  import { layout } from '../state/layout.svelte';
  import { library } from '../state/library.svelte';
  import { problems } from '../state/problems.svelte';
  import { reader } from '../state/reader.svelte';
  import { search } from '../state/search.svelte';
  import { sidePanel } from '../state/sidePanel.svelte';
  import { watch } from '../state/watch.svelte';
  import Counterpart from './Counterpart.svelte';
  import DetailsDialog from './DetailsDialog.svelte';
  import FindBar from './FindBar.svelte';
  import PagesView from './PagesView.svelte';
  import ReaderHead from './ReaderHead.svelte';
  import SidePanel from './SidePanel.svelte';
  import TextView from './TextView.svelte';

  let { onclose }: { onclose?: () => void } = $props();

  const HINTS = [
    ['ArrowDown', 'Next hit'],
    ['Enter', 'Read'],
    ['Mod+Enter', 'Open the file'],
  ] as const;

  let section: HTMLElement;
  const wordsOnly = $derived(library.overview?.words_only.find(({ file }) => file === reader.document?.id.file));

  watch(
    () => reader.entering && !reader.loading,
    (ready) => {
      if (!ready) return;
      section.querySelector<HTMLElement>('[role=document]')?.focus();
      reader.entering = false;
    },
  );

  watch(
    () => reader.finder.open && (sidePanel.roomy || reader.finder.byMeaning),
    (wanted) => sidePanel.offerMatches(wanted),
  );

  watch(
    () => layout.readerOnly,
    (readerOnly) => readerOnly || sidePanel.yieldWindow(),
  );

  /** A range gives the words of a page with their own spaces, where the selection would give each a line. */
  function noteSelection(): void {
    const selection = getSelection();
    const pane = section.querySelector('[role=document]');
    const range = selection?.rangeCount ? selection.getRangeAt(0) : null;
    reader.selection = range && pane?.contains(range.commonAncestorContainer) ? range.toString().trim() : '';
  }
</script>

<svelte:document onselectionchange={noteSelection} />

<section aria-label="Reader" bind:this={section} bind:clientWidth={sidePanel.readerWidth}>
  {#if reader.document}
    {const { outline } = $derived(reader.document)}
    <ReaderHead document={reader.document} {onclose} />
    {#if reader.finder.open}<FindBar />{/if}
    <Counterpart document={reader.document} />
    {#if outline.stale === 'offline'}
      <Banner icon={UnplugIcon} tone="warning">This file is offline. This is the text that Kindred stored.</Banner>
    {:else if outline.stale === 'changed'}
      <Banner icon={FileClockIcon} tone="warning">
        This file has changed since it was read. This is the text that Kindred stored.
      </Banner>
    {:else if wordsOnly}
      <Banner icon={WholeWordIcon}>
        The start of this file is searched by meaning, and the rest by words only.
        {#snippet actions()}<button class="button" onclick={() => problems.embedAll([wordsOnly.file])}>
            Embed all of it
          </button>{/snippet}
      </Banner>
    {/if}
    {#each [reader.document] as document (`${document.id.file} ${document.id.document} ${document.query}`)}
      <div class="body">
        {#if sidePanel.tab}<SidePanel {document} tab={sidePanel.tab} />{/if}
        <div class="view">
          {#if reader.showsPages}<PagesView {document} />{:else}<TextView {document} />{/if}
        </div>
      </div>
      {#if reader.showsDetails}<DetailsDialog {document} onclose={() => (reader.showsDetails = false)} />{/if}
    {/each}
  {:else if reader.failure}
    <Blank icon={CircleAlertIcon} title="This document cannot be shown" text={reader.failure.message} />
  {:else if (search.rows.length || search.folder) && search.selected === null}
    <Blank icon={BookOpenIcon} title="Choose a hit to see it in its page">
      <ul>
        {#each HINTS as [combination, does] (does)}
          <li class="row">{does}<Keys {combination} /></li>
        {/each}
      </ul>
    </Blank>
  {/if}
</section>

<style>
  section,
  .view {
    container-type: inline-size;
    display: flex;
    flex: 1;
    flex-direction: column;
    min-width: 0;
    background: var(--ground-side);
  }
  .body {
    display: flex;
    flex: 1;
    min-height: 0;
  }
  ul {
    width: 208px;
    margin-top: var(--space-1);
  }
  li {
    justify-content: space-between;
    height: var(--control);
  }
</style>
