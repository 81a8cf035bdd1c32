<!-- Beside the page: the document's outline, or all of its matches. -->
<script lang="ts">
  import XIcon from '@lucide/svelte/icons/x';
  import IconButton from '../controls/IconButton.svelte';
  import Segments from '../controls/Segments.svelte';
  import { reader, type OpenDocument } from '../state/reader.svelte';
  import { sidePanel, type Tab } from '../state/sidePanel.svelte';
  import HeadingList from './HeadingList.svelte';
  import MatchRow from './MatchRow.svelte';
  import PlaceList from './PlaceList.svelte';

  let { document, tab }: { document: OpenDocument; tab: Tab } = $props();

  const TABS: [Tab, string][] = [
    ['outline', 'Outline'],
    ['matches', 'Matches'],
  ];
  const { finder } = reader;

  const nothing = $derived.by(() => {
    if (finder.active) return finder.progress === 'done' ? 'Nothing in this document matches.' : '';
    return 'What you find in this document is listed here.';
  });

  function close(): void {
    sidePanel.close();
    reader.entering = true;
  }

  function pressed(event: KeyboardEvent): void {
    if (event.key !== 'Escape') return;
    event.preventDefault();
    close();
  }
</script>

<!-- svelte-ignore a11y_no_noninteractive_element_interactions -->
<div class="panel" role="group" aria-label="Beside the page" onkeydown={pressed}>
  <div class="head row">
    <Segments label="What to list" options={TABS} value={tab} onchange={(tab) => (sidePanel.tab = tab)} />
    <IconButton icon={XIcon} label="Close the list" onclick={close} />
  </div>
  {#if tab === 'outline'}
    <HeadingList {document} />
  {:else if reader.matches.length}
    <PlaceList
      label="Matches"
      items={reader.matches}
      current={reader.matchAt}
      height={64}
      onchoose={(_, position) => reader.goToMatch(position)}
    >
      {#snippet row(match)}<MatchRow {document} {match} />{/snippet}
    </PlaceList>
  {:else if nothing}
    <p class="nothing faint" tabindex="-1" {@attach sidePanel.enter}>{nothing}</p>
  {/if}
</div>

<style>
  .panel {
    display: flex;
    flex: none;
    flex-direction: column;
    width: clamp(208px, 28%, 320px);
    border-right: var(--hairline);
  }
  .head {
    flex: none;
    justify-content: space-between;
    gap: 0;
    padding: var(--space-1);
  }
  .panel :global(.nothing) {
    padding: var(--space-1) var(--space-2);
    outline: none;
  }
</style>
