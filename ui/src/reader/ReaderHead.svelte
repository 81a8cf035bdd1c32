<script lang="ts">
  import ArrowLeftIcon from '@lucide/svelte/icons/arrow-left';
  import Minimize2Icon from '@lucide/svelte/icons/minimize-2';
  import QuoteIcon from '@lucide/svelte/icons/quote';
  import SquareArrowOutUpRightIcon from '@lucide/svelte/icons/square-arrow-out-up-right';
  import XIcon from '@lucide/svelte/icons/x';
  import CollectButton from '../collection/CollectButton.svelte';
  import IconButton from '../controls/IconButton.svelte';
  import Tags from '../controls/Tags.svelte';
  import { layout } from '../state/layout.svelte';
  import { reader, type OpenDocument } from '../state/reader.svelte';
  import { byline, count } from '../text/format';
  import { trail } from '../text/paths';
  import ReaderMenu from './ReaderMenu.svelte';

  let { document, onclose }: { document: OpenDocument; onclose?: () => void } = $props();

  const { outline, hit } = $derived(document);
  const offline = $derived(outline.stale === 'offline');
  let width = $state(Infinity);
  /** The buttons give up their words before the title is cut short. */
  const tight = $derived(width < 560);
  const about = $derived.by(() => {
    const { conversation, details, sender, path, member, title } = outline;
    const position = conversation && `Message ${conversation.position} of ${conversation.count}`;
    return [position, byline(details.authors, details.year) || sender, trail(path, member, title)];
  });
</script>

<div class={['head', { tight }]} bind:clientWidth={width}>
  {#if reader.trail.length}
    <IconButton icon={ArrowLeftIcon} label="Back to the last document" onclick={() => reader.back()} />
  {/if}
  <div class="name">
    <h3 class="clip" dir="auto" title={outline.title}>{outline.title}</h3>
    <div class="row">
      <p class="clip faint small" title={outline.path}>{about.filter(Boolean).join(' · ')}</p>
      <Tags tags={outline.details.tags} />
    </div>
  </div>
  <div class="actions">
    <CollectButton id={document.id} />
    <button
      class="button quiet"
      aria-label="Copy as a quote"
      title="Copy the {reader.selection ? 'selection' : 'passage'} with its citation"
      disabled={!reader.canQuote}
      onmousedown={(event) => event.preventDefault()}
      onclick={() => reader.copyQuote()}
    >
      <QuoteIcon /><span class="word">Quote</span>
    </button>
    <button
      class="button quiet"
      aria-label="Open"
      title="Open in the default app"
      disabled={offline}
      onclick={() => reader.openFile()}
    >
      <SquareArrowOutUpRightIcon /><span class="word">Open</span>
    </button>
    <ReaderMenu {document} widens={!onclose} />
    {#if onclose}<IconButton icon={XIcon} label="Close the reader" onclick={onclose} />
    {:else if layout.readerOnly}
      <IconButton icon={Minimize2Icon} label="Show the hits again" onclick={() => (layout.readerOnly = false)} />
    {/if}
  </div>
</div>
{#if hit.copies.length}
  <details class="small faint">
    <summary>{count(hit.copies.length, 'identical copy', 'identical copies')}</summary>
    <ul>
      {#each hit.copies as path, index (index)}<li class="selectable">{path}</li>{/each}
    </ul>
  </details>
{/if}

<style>
  .head {
    display: flex;
    flex: none;
    align-items: center;
    gap: var(--space-1);
    height: 56px;
    padding: 0 var(--space-1) 0 var(--space-2);
    border-bottom: var(--hairline);
    background: var(--ground);
  }
  .name {
    flex: 1;
    min-width: 0;
  }
  .actions {
    --icon: 14px;
    display: flex;
    gap: 2px;
  }
  details {
    flex: none;
    max-height: 30%;
    padding: 0 var(--space-2);
    overflow-y: auto;
    border-bottom: var(--hairline);
    background: var(--ground);
  }
  summary {
    line-height: var(--control);
  }
  ul {
    padding-bottom: var(--space-1);
  }
  .tight .actions {
    gap: 0;
  }
  .tight .word {
    display: none;
  }
  .tight .button {
    width: var(--control);
    padding: 0;
  }
</style>
