<!-- Moving about in the document: from match to match, and closer or further. -->
<script lang="ts">
  import ListTreeIcon from '@lucide/svelte/icons/list-tree';
  import MinusIcon from '@lucide/svelte/icons/minus';
  import PlusIcon from '@lucide/svelte/icons/plus';
  import SearchIcon from '@lucide/svelte/icons/search';
  import TypeIcon from '@lucide/svelte/icons/type';
  import type { Snippet } from 'svelte';
  import IconButton from '../controls/IconButton.svelte';
  import Steps from '../controls/Steps.svelte';
  import { reader } from '../state/reader.svelte';
  import { sidePanel } from '../state/sidePanel.svelte';
  import { number } from '../text/format';
  import { hasMatches } from './stops';

  let { children }: { children?: Snippet } = $props();

  const matched = $derived(reader.document && hasMatches(reader.document.hit, reader.document.query));
  const [one, many] = $derived(matched ? ['match', 'matches'] : ['passage', 'passages']);
  const position = $derived(reader.stops.findIndex((stop) => stop.index === reader.at?.index) + 1);
</script>

<div class="foot row small figures">
  <div class={['group', { hidden: reader.finder.open }]}>
    <Steps noun={one} disabled={!reader.stops.length} onstep={(direction) => reader.step(direction)} />
    <span class="position clip" aria-live="polite">
      {#if position}{number(position)} of{/if}
      {number(reader.stops.length)} <span class="noun">{reader.stops.length === 1 ? one : many}</span>
    </span>
  </div>
  {@render children?.()}
  <div class="group tools">
    <IconButton
      icon={ListTreeIcon}
      label="Outline and matches"
      aria-pressed={sidePanel.tab !== null}
      onclick={() => sidePanel.toggle(sidePanel.tab ?? 'outline')}
    />
    <IconButton icon={SearchIcon} label="Find in the document" onclick={() => reader.finder.show()} />
    {#if reader.document?.outline.view === 'pages'}
      <IconButton
        icon={TypeIcon}
        label="Show as text"
        aria-pressed={reader.prefersText}
        onclick={() => reader.toggleText()}
      />
    {/if}
    <IconButton icon={MinusIcon} label="Zoom out" onclick={() => reader.zoomBy(-1)} />
    <button class="zoom" title="Reset the zoom" onclick={() => reader.resetZoom()}>
      {Math.round(reader.zoom * 100)}%
    </button>
    <IconButton icon={PlusIcon} label="Zoom in" onclick={() => reader.zoomBy(1)} />
  </div>
</div>

<style>
  .foot {
    justify-content: space-between;
    padding: 0 var(--space-1);
    background: var(--ground);
  }
  .group {
    display: flex;
    align-items: center;
    min-width: 0;
  }
  /* The find bar has its own steps and count. */
  .hidden {
    visibility: hidden;
  }
  .tools {
    flex: none;
  }
  .position {
    padding-left: var(--space-half);
  }
  .zoom {
    width: 44px;
    height: var(--control);
    text-align: center;
  }
  .zoom:hover {
    background: var(--ground-pressed);
  }
  @container (width < 440px) {
    .zoom,
    .noun {
      display: none;
    }
  }
</style>
