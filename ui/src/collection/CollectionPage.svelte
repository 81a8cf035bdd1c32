<script lang="ts">
  import BookmarkIcon from '@lucide/svelte/icons/bookmark';
  import SearchXIcon from '@lucide/svelte/icons/search-x';
  import { onDestroy } from 'svelte';
  import Blank from '../controls/Blank.svelte';
  import Page from '../pages/Page.svelte';
  import Reader from '../reader/Reader.svelte';
  import { nameOf, quotes } from '../state/quotes.svelte';
  import { quoteSource } from '../state/quoteSource.svelte';
  import { count } from '../text/format';
  import { matches } from '../text/keys';
  import CollectionActions from './CollectionActions.svelte';
  import CollectionBar from './CollectionBar.svelte';
  import { focusQuote } from './focus';
  import QuoteCard from './QuoteCard.svelte';

  const { current, shown } = $derived(quotes);
  const finding = $derived(quotes.found.value !== null);
  const lead = $derived.by(() => {
    if (finding) return `${count(shown.length, 'quote')} in all collections`;
    return shown.length ? `${count(shown.length, 'quote')}. A quote stays as it is when its file changes.` : undefined;
  });

  // A correction may have changed a citation.
  quotes.load();
  onDestroy(() => {
    quoteSource.close();
    quotes.find('');
  });

  function closeReader(): void {
    void focusQuote(quoteSource.open);
    quoteSource.close();
  }

  function act(event: KeyboardEvent): void {
    const target = event.target instanceof Element ? event.target : null;
    if (event.defaultPrevented || target?.closest('dialog')) return;
    if (matches('Escape', event) && quoteSource.open !== null) closeReader();
    else if (matches('ArrowDown', event) && target?.matches('.page, .page input')) void focusQuote(shown[0]?.id);
    else if (matches('Mod+Z', event) && !target?.matches('input, textarea')) void quotes.undo();
    else if (matches('Mod+F', event) && quoteSource.open === null) findField()?.select();
    else return;
    event.preventDefault();
  }

  function findField(): HTMLInputElement | null {
    const field = document.querySelector<HTMLInputElement>('.page input');
    field?.focus();
    return field;
  }
</script>

<!-- Before the window's own shortcuts. -->
<svelte:body onkeydown={act} />

<div class={['panes', { reading: quoteSource.open !== null }]}>
  <div class="list">
    <Page title={finding ? 'Found quotes' : nameOf(current)} {lead} failure={quotes.all.failure}>
      {#snippet actions()}
        {#if current && !finding}<CollectionActions collection={current} />{/if}
      {/snippet}
      {#if quotes.all.value?.length || quotes.collections.length > 1}<CollectionBar />{/if}
      {#each shown as quote, index (quote.id)}
        <QuoteCard {quote} {index} />
      {:else}
        {#if finding}
          <Blank icon={SearchXIcon} title="No quote has these words" text="Notes and citations are searched too." />
        {:else}
          <Blank
            icon={BookmarkIcon}
            title="Nothing collected yet"
            text="While you read, choose “Collect” for a passage or for the text that you have selected. Quotes gather here with their citations, ready to export."
          />
        {/if}
      {/each}
    </Page>
  </div>
  {#if quoteSource.open !== null}<Reader onclose={closeReader} />{/if}
</div>

<style>
  .panes {
    position: relative;
    display: flex;
    flex: 1;
    min-height: 0;
  }
  .list {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-width: 0;
  }
  .reading .list {
    --find-width: none;
    flex: 0 0 clamp(360px, 40%, 560px);
    border-right: var(--hairline);
  }
  .reading .list :global(.page) {
    padding-inline: var(--space-2);
  }
  /* The page would be too small to read. The list keeps its place meanwhile. */
  @media (width < 960px) {
    .reading .list {
      position: absolute;
      inset: 0;
      visibility: hidden;
    }
  }
</style>
