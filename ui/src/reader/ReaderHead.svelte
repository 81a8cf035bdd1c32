<script lang="ts">
  import ArrowLeftIcon from '@lucide/svelte/icons/arrow-left';
  import FolderOpenIcon from '@lucide/svelte/icons/folder-open';
  import InfoIcon from '@lucide/svelte/icons/info';
  import LinkIcon from '@lucide/svelte/icons/link';
  import Maximize2Icon from '@lucide/svelte/icons/maximize-2';
  import Minimize2Icon from '@lucide/svelte/icons/minimize-2';
  import QuoteIcon from '@lucide/svelte/icons/quote';
  import SquareArrowOutUpRightIcon from '@lucide/svelte/icons/square-arrow-out-up-right';
  import XIcon from '@lucide/svelte/icons/x';
  import CollectButton from '../collection/CollectButton.svelte';
  import IconButton from '../controls/IconButton.svelte';
  import { layout } from '../state/layout.svelte';
  import { reader, type OpenDocument } from '../state/reader.svelte';
  import { byline, count } from '../text/format';
  import { trail } from '../text/paths';

  let { document, onclose }: { document: OpenDocument; onclose?: () => void } = $props();

  const { outline, hit } = $derived(document);
  const offline = $derived(outline.stale === 'offline');
  let width = $state(Infinity);
  /** The buttons give up their words before the title is cut short. */
  const tight = $derived(width < (outline.app ? 720 : 560));
  const cramped = $derived(outline.app !== null && width < 480);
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
    <p class="clip faint small" title={outline.path}>
      {about.filter(Boolean).join(' · ')}
    </p>
  </div>
  <div class="actions">
    <CollectButton />
    <IconButton icon={InfoIcon} label="Details" onclick={() => (reader.showsDetails = true)} />
    {#if !cramped}
      <IconButton icon={LinkIcon} label="Copy path" onclick={() => reader.copyPath()} />
      <IconButton icon={FolderOpenIcon} label="Show in folder" disabled={offline} onclick={() => reader.revealFile()} />
    {/if}
    <button
      class="button"
      aria-label="Copy as a quote"
      title="Copy the {reader.selection ? 'selection' : 'passage'} with its citation"
      disabled={!reader.canQuote}
      onmousedown={(event) => event.preventDefault()}
      onclick={() => reader.copyQuote()}
    >
      <QuoteIcon /><span class="word">Quote</span>
    </button>
    <button
      class="button"
      aria-label="Open"
      title="Open in the default app"
      disabled={offline}
      onclick={() => reader.openFile()}
    >
      <SquareArrowOutUpRightIcon /><span class="word">Open</span>
    </button>
    {#if outline.app}
      <button
        class="button app"
        aria-label="Open in {outline.app}"
        title="Open in {outline.app}"
        disabled={offline}
        onclick={() => reader.openInApp()}
      >
        {outline.app}
      </button>
    {/if}
    {#if onclose}<IconButton icon={XIcon} label="Close the reader" onclick={onclose} />
    {:else}
      <IconButton
        icon={layout.readerOnly ? Minimize2Icon : Maximize2Icon}
        label={layout.readerOnly ? 'Show the hits again' : 'Give the reader the window'}
        onclick={() => (layout.readerOnly = !layout.readerOnly)}
      />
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
    padding: 0 var(--space-1h) 0 var(--space-2);
    border-bottom: var(--hairline);
    background: var(--ground);
  }
  .name {
    flex: 1;
    min-width: 0;
  }
  .actions {
    display: flex;
  }
  .button {
    --icon: 14px;
    margin-left: var(--space-half);
    padding: 0 10px;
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
  .tight .word {
    display: none;
  }
  .tight .button:not(.app) {
    width: var(--control);
    margin: 0;
    padding: 0;
    border-color: transparent;
    background: none;
    color: var(--text-faint);
  }
</style>
