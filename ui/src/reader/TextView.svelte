<!-- A document's stored text. More of it loads as either end comes near. -->
<script lang="ts">
  import CircleAlertIcon from '@lucide/svelte/icons/circle-alert';
  import { tick, untrack } from 'svelte';
  import Banner from '../controls/Banner.svelte';
  import { reader, type OpenDocument } from '../state/reader.svelte';
  import { PassageWindow } from '../state/passageWindow.svelte';
  import { watch } from '../state/watch.svelte';
  import { toBlocks } from './blocks';
  import { markPassages } from './occurrences';
  import ReaderFoot from './ReaderFoot.svelte';
  import TextBlock from './TextBlock.svelte';

  let { document }: { document: OpenDocument } = $props();

  const { id, query, outline } = untrack(() => document);
  const loaded = new PassageWindow(id, query, outline.passage_count);
  let pane: HTMLElement | null;
  /** The passage was clicked, so it is in view already. */
  let clicked = false;

  const passages = $derived.by(() => {
    const { pattern, current } = reader.finder;
    if (pattern) return markPassages(loaded.passages, pattern, current);
    return loaded.passages.map((passage) => (passage.index === reader.passage?.index ? reader.passage : passage));
  });
  const blocks = $derived(toBlocks(passages, outline.file_type));

  watch(
    () => reader.at,
    async (at) => {
      const stay = clicked;
      clicked = false;
      await loaded.reach(at?.index ?? 0);
      await tick();
      if (!stay) showFocus();
      await fill();
    },
  );

  watch(() => reader.zoom, showFocus);

  function showFocus(): void {
    const spot = ['mark.current', '.focused mark', '.focused'].map((css) => pane?.querySelector(css)).find(Boolean);
    if (!pane || !spot) return;
    const below = spot.getBoundingClientRect().top - pane.getBoundingClientRect().top;
    if (below < 0 || below > pane.clientHeight * 0.7) pane.scrollTop += below - pane.clientHeight / 3;
  }

  async function fill(): Promise<void> {
    if (!pane) return;
    const { scrollTop, scrollHeight, clientHeight } = pane;
    if (scrollTop < clientHeight && (await loaded.grow(-1))) {
      await tick();
      // WebKit does not anchor the view to its text when more is put above it.
      if (pane) pane.scrollTop += pane.scrollHeight - scrollHeight;
    } else if (scrollHeight - scrollTop < 2 * clientHeight && (await loaded.grow(1))) {
      await tick();
    } else return;
    await fill();
  }

  function pointAtClick({ target }: MouseEvent): void {
    const passage = target instanceof Element && target.closest<HTMLElement>('[data-passage]')?.dataset.passage;
    if (!passage || !getSelection()?.isCollapsed) return;
    clicked = true;
    reader.point({ index: Number(passage), page: null });
  }
</script>

{#if loaded.failure}<Banner icon={CircleAlertIcon} tone="danger">{loaded.failure.message}</Banner>{/if}
<!-- From the keyboard, "next" and "previous" point at a passage. -->
<!-- svelte-ignore a11y_no_noninteractive_tabindex, a11y_click_events_have_key_events, a11y_no_noninteractive_element_interactions -->
<div
  bind:this={pane}
  class="pane"
  role="document"
  aria-label={outline.title}
  tabindex="0"
  onscroll={fill}
  onclick={pointAtClick}
>
  <div class="text selectable" style:--zoom={reader.zoom}>
    {#each blocks as block (block.key)}
      <TextBlock {block} focused={reader.at?.index} />
    {/each}
  </div>
</div>
<ReaderFoot />

<style>
  .pane {
    flex: 1;
    min-height: 0;
    overflow: auto;
    background: var(--ground);
    overflow-anchor: none;
  }
  .text {
    max-width: 46em;
    margin: 0 auto;
    padding: var(--space-3) clamp(var(--space-2), 6%, var(--space-6)) var(--space-6);
    font-size: calc(var(--type-reading) * var(--zoom));
    line-height: 1.65;
  }
</style>
