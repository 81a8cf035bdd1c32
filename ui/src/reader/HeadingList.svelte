<!-- The document's outline. It follows the part that is in view. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import type { Heading } from '../api/types/Heading';
  import { reader, type OpenDocument } from '../state/reader.svelte';
  import { headingsOf, sidePanel } from '../state/sidePanel.svelte';
  import { watch } from '../state/watch.svelte';
  import PlaceList from './PlaceList.svelte';

  let { document }: { document: OpenDocument } = $props();

  const DEEPEST = 4;

  const headings = headingsOf(untrack(() => document.id));

  let current = $state(-1);
  /** The user is choosing in the list. The view then goes near a heading, and may be measured under another. */
  let choosing = false;
  const top = $derived(Math.min(...(headings.value ?? []).map(({ level }) => level)));
  const level = (heading: Heading): number => heading.level - top + 1;

  watch(
    () => headings.value?.findLastIndex(({ at }) => at.index <= reader.inView) ?? -1,
    (inView) => (current = choosing ? current : inView),
  );

  function go({ at, opens_passage }: Heading, position: number): void {
    [current, choosing] = [position, true];
    if (reader.showsPages && !opens_passage && at.page) reader.turn = { page: at.page };
    else reader.point({ index: at.index, page: opens_passage ? at.page : null });
  }
</script>

<svelte:document onwheel={() => (choosing = false)} />

{#if headings.value?.length}
  <div class="list" onfocusout={() => (choosing = false)}>
    <PlaceList label="Outline" items={headings.value} {current} height={28} {level} onchoose={go}>
      {#snippet row(heading)}
        <div class="row" title={heading.text} style:--depth={Math.min(level(heading), DEEPEST) - 1}>
          <span class={['grow clip', { inner: level(heading) > 1 }]} dir="auto">{heading.text}</span>
          <span class="faint small figures">{heading.at.page}</span>
        </div>
      {/snippet}
    </PlaceList>
  </div>
{:else if headings.value ?? headings.failure}
  <p class="nothing faint" tabindex="-1" {@attach sidePanel.enter}>
    {headings.failure?.message ?? 'This document has no headings.'}
  </p>
{/if}

<style>
  .list {
    display: contents;
  }
  .row {
    padding-inline-start: calc(var(--depth) * var(--space-1h));
  }
  .inner {
    color: var(--text-soft);
  }
</style>
