<!-- A document's real pages in one column. Only those near the view exist. -->
<script lang="ts">
  import { tick } from 'svelte';
  import type { Match } from '../api/types/Match';
  import type { PageWord } from '../api/types/PageWord';
  import Spans from '../controls/Spans.svelte';
  import { reader, type OpenDocument } from '../state/reader.svelte';
  import { watch } from '../state/watch.svelte';
  import { landmark } from './bands';
  import { columnOf, framing, WHOLE_PAGE } from './column';
  import { carryOver, layOut, PAGE_GAP, pageAt, pagesNear, passageAt, passageTop } from './layout';
  import Page from './Page.svelte';
  import PageNumber from './PageNumber.svelte';
  import ReaderFoot from './ReaderFoot.svelte';
  import ScrollMarks from './ScrollMarks.svelte';

  let { document }: { document: OpenDocument } = $props();

  let pane: HTMLElement;
  let width = $state(0);
  let height = $state(0);
  let scrollTop = $state(0);
  /** The focused passage's page has no words to mark: it is a scan. */
  let scanned = $state(false);
  /** Pages load again as they scroll in and out, but the view goes to each passage only once. */
  let reached: Match | null = null;

  const { pages, page_passages, title } = $derived(document.outline);
  const target = $derived(reader.at && (reader.at.page ?? reader.passage?.page ?? (pages.length === 1 ? 1 : null)));
  const framed = $derived.by(() => {
    const [page] = layOut(pages.slice((target ?? 1) - 1, target ?? 1), width, 1).boxes;
    return reader.column && page && width > 0 ? framing(reader.column, page, width) : WHOLE_PAGE;
  });
  const zoom = $derived(reader.chosenZoom ?? framed.zoom);
  const layout = $derived(layOut(pages, width, zoom));

  watch(
    () => framed.zoom,
    (zoom) => (reader.columnZoom = zoom),
  );

  function scrollTo(top: number): void {
    pane.scrollTop = top;
    scrollTop = pane.scrollTop;
  }

  /** On the passage's column, or else on the page. */
  function centre(): void {
    const { column } = reader;
    const middle = column && zoom > framed.zoom ? (column.left + column.right) / 2 : framed.middle;
    if (pane) pane.scrollLeft = PAGE_GAP + middle * (layout.width - 2 * PAGE_GAP) - width / 2;
  }

  function showPage(page: number): void {
    scrollTo((layout.boxes[page - 1]?.top ?? 0) - PAGE_GAP);
  }

  watch(
    () => layout,
    async (now, before) => {
      if (before && scrollTop > 0) scrollTo(carryOver(scrollTop + height / 2, before, now) - height / 2);
      await tick();
      centre();
    },
  );

  watch(
    () => width > 0 && target && { page: target, at: reader.at },
    async (wanted) => {
      // The column has its height only after the pane's width has reached the markup.
      await tick();
      if (pane && wanted && wanted.at !== reached && pageAt(layout, scrollTop + height / 3) + 1 !== wanted.page)
        showPage(wanted.page);
    },
  );

  watch(
    () => reader.turn,
    (turn) => {
      if (turn) showPage(turn.page);
      reader.turn = null;
    },
  );

  watch(
    () => passageAt(layout, page_passages, scrollTop + height / 3),
    (index) => (reader.inView = index),
  );

  async function wordsCame(page: number, words: PageWord[]): Promise<void> {
    if (page !== target) return;
    scanned = !words.some((word) => word.passage);
    if (reached === reader.at) return;
    reached = reader.at;
    const word = landmark(words);
    reader.column = word ? columnOf(words, word) : null;
    // The column may have changed the zoom.
    await tick();
    const box = layout.boxes[page - 1];
    if (!pane || !word || !box) return;
    scrollTo(Math.max(box.top - PAGE_GAP, box.top + word.top * box.height - height / 3));
    if (reader.column) centre();
    const left = word.left * box.width;
    const isCut = left < pane.scrollLeft || left + word.width * box.width + PAGE_GAP > pane.scrollLeft + width;
    if (isCut) pane.scrollLeft = left - width / 3;
  }

  /** Each word is a box of its own, which the web view would copy as a line of its own. */
  function copyWords(event: ClipboardEvent): void {
    const selection = getSelection();
    if (!selection?.rangeCount || !pane.contains(selection.anchorNode)) return;
    event.clipboardData?.setData('text/plain', selection.getRangeAt(0).toString());
    event.preventDefault();
  }
</script>

<svelte:document oncopy={copyWords} />

<div class="scrolled">
  <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
  <div
    bind:this={pane}
    bind:clientWidth={width}
    bind:clientHeight={height}
    class="pane"
    role="document"
    aria-label={title}
    tabindex="0"
    onscroll={() => (scrollTop = pane.scrollTop)}
  >
    {#if width > 0}
      <div class="column" style:width="{layout.width}px" style:height="{layout.height}px">
        {#each pagesNear(layout, scrollTop, height) as { page, box } (page)}
          <Page
            id={document.id}
            {page}
            {box}
            urgent={page === (target ?? 1)}
            onwords={(words) => wordsCame(page, words)}
          />
        {/each}
      </div>
      {#if scanned && reader.passage}
        <div class="transcript" style:width="{width}px">
          <h4 class="caption">The passage, as read from this page</h4>
          <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
          <p
            class="selectable"
            dir="auto"
            tabindex="0"
            {@attach (text) => text.scrollTo(0, (text.querySelector('mark')?.offsetTop ?? 0) - 24)}
          >
            <Spans spans={reader.passage.body} />
          </p>
        </div>
      {/if}
    {/if}
  </div>
  <ScrollMarks share={(match) => passageTop(layout, page_passages, match) / Math.max(layout.height, height)} />
</div>
<ReaderFoot>
  {#if pages.length > 1}
    <PageNumber page={pageAt(layout, scrollTop + height / 3) + 1} last={pages.length} onchange={showPage} />
  {/if}
</ReaderFoot>

<style>
  .scrolled {
    position: relative;
    flex: 1;
    min-height: 0;
  }
  .pane {
    position: absolute;
    inset: 0;
    display: flex;
    flex-direction: column;
    overflow: auto scroll;
    background: var(--ground-pages);
    isolation: isolate;
  }
  /* Beneath the pane's focus ring. */
  .column {
    position: relative;
    z-index: -1;
    flex: none;
    margin: 0 auto auto;
  }
  .transcript {
    position: sticky;
    bottom: 0;
    left: 0;
    flex: none;
    padding: var(--space-1h) var(--space-2);
    border-top: var(--hairline);
    background: var(--ground);
  }
  p {
    position: relative;
    max-height: 120px;
    margin-top: var(--space-half);
    overflow-y: auto;
  }
</style>
