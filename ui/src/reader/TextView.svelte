<!-- A document's stored text. Only the passages near the view are loaded, and empty room stands in for the others. -->
<script lang="ts">
  import CircleAlertIcon from '@lucide/svelte/icons/circle-alert';
  import { tick, untrack } from 'svelte';
  import type { Match } from '../api/types/Match';
  import type { TextPassage } from '../api/types/TextPassage';
  import Banner from '../controls/Banner.svelte';
  import { noteLinks } from '../state/noteLinks.svelte';
  import { PassageWindow } from '../state/passageWindow.svelte';
  import { reader, type OpenDocument } from '../state/reader.svelte';
  import { watch } from '../state/watch.svelte';
  import Backlinks from './Backlinks.svelte';
  import { toBlocks } from './blocks';
  import { inFrames } from './folds';
  import Messages from './Messages.svelte';
  import NoteProperties from './NoteProperties.svelte';
  import { markPassages, unmarked } from './occurrences';
  import ReaderFoot from './ReaderFoot.svelte';
  import ScrollMarks from './ScrollMarks.svelte';
  import { withStyles } from './styles';
  import TextFrame from './TextFrame.svelte';

  let { document }: { document: OpenDocument } = $props();

  /** In pixels: a paragraph of five lines. Less for so many passages that WebKit could not lay them out. */
  const USUAL_PASSAGE = 136;
  const TALLEST = 8e6;

  const { id, query, outline } = untrack(() => document);
  const { note, conversation, passage_count: total } = outline;
  const room = Math.min(USUAL_PASSAGE, TALLEST / total);
  const loaded = new PassageWindow(id, query, total);
  if (note) noteLinks.load(id, note);

  let pane: HTMLElement | null;
  let text: HTMLElement;
  /** The passage was clicked, so it is in view already. */
  let clicked = false;
  let height = $state(0);
  /** Where each loaded passage starts in the pane. */
  let tops: [index: number, top: number][] = $state.raw([]);

  const marked: TextPassage[] = $derived.by(() => {
    const { pattern, current, active } = reader.finder;
    if (pattern) return markPassages(loaded.passages, pattern, current);
    const other = (passage: TextPassage): TextPassage => (active ? unmarked(passage) : passage);
    return loaded.passages.map((passage) =>
      passage.index === reader.passage?.index ? reader.passage : other(passage),
    );
  });
  const passages = $derived(note ? marked.map((passage) => withStyles(passage, note.styles)) : marked);
  const frames = $derived(inFrames(toBlocks(passages, outline.file_type)));
  /** How many passages lie above those that are loaded, and below. */
  const above = $derived(loaded.passages[0]?.index ?? 0);
  const below = $derived(loaded.passages.length ? total - above - loaded.passages.length : 0);

  watch(
    () => reader.at,
    async (at) => {
      const stay = clicked;
      clicked = false;
      await loaded.reach(at?.index ?? 0);
      await tick();
      if (!at) bringIntoView(conversation?.earlier.length ? text : null, true);
      else if (!stay) showFocus();
      await fill();
    },
  );

  watch(() => reader.zoom, showFocus);
  // An answer is marked after its passage has come into view, and may lie far down in it.
  watch(
    () => reader.focus.quotation && reader.passage,
    (marked) => marked && tick().then(showFocus),
  );
  watch(
    () => [frames, height],
    () => tick().then(measure),
  );

  /** In the pane's content, so that scrolling does not change it. */
  function topOf(element: Element): number {
    return pane ? element.getBoundingClientRect().top - pane.getBoundingClientRect().top + pane.scrollTop : 0;
  }

  function measure(): void {
    const runs = pane?.querySelectorAll<HTMLElement>('[data-passage]') ?? [];
    const firsts = [...runs].filter((run, at) => run.dataset.passage !== runs[at - 1]?.dataset.passage);
    tops = firsts.map((run) => [Number(run.dataset.passage), topOf(run)]);
    noteView();
  }

  function noteView(): void {
    const line = pane ? pane.scrollTop + Math.min(pane.scrollTop, pane.clientHeight / 3) + 1 : 0;
    reader.inView = tops.findLast(([, top]) => top <= line)?.[0] ?? above;
  }

  function share({ index }: Match): number {
    if (index < above) return (index * room) / height;
    if (index >= total - below) return 1 - ((total - index) * room) / height;
    return (tops.findLast(([other]) => other <= index)?.[1] ?? above * room) / height;
  }

  function bringIntoView(spot: Element | null | undefined, always: boolean): void {
    if (!pane || !spot) return;
    const down = topOf(spot) - pane.scrollTop;
    if (always || down < 0 || down > pane.clientHeight * 0.7) pane.scrollTop += down - pane.clientHeight / 3;
  }

  function showFocus(): void {
    const spots = ['mark.current', 'mark.answer', '.focused mark.meaning', '.focused mark', '.focused'].map((css) =>
      pane?.querySelector(css),
    );
    bringIntoView(spots.find(Boolean), false);
  }

  /** Loads what the view has come near, or has jumped to. */
  async function fill(): Promise<void> {
    if (!pane || loaded.busy) return;
    const { scrollTop, scrollHeight, clientHeight } = pane;
    const [start, end] = [topOf(text), topOf(text) + text.offsetHeight];
    const [isAbove, isBelow] = [above && scrollTop < start - 2 * clientHeight, below && scrollTop > end + clientHeight];
    if (isAbove || isBelow) {
      const [atStart, atEnd] = [scrollTop === 0, scrollTop + clientHeight >= scrollHeight - 1];
      const near = Math.floor(isAbove ? scrollTop / room : total - (scrollHeight - scrollTop) / room);
      const index = atEnd ? total - 1 : isAbove ? Math.min(near, above - 1) : Math.max(near, total - below);
      if (!(await loaded.reach(index))) return;
      await tick();
      // Unless the user has gone on meanwhile.
      if (pane && !atStart && (atEnd || Math.abs(pane.scrollTop - scrollTop) < clientHeight))
        pane.scrollTop = atEnd ? pane.scrollHeight : topOf(pane.querySelector(`[data-passage="${index}"]`) ?? text);
    } else if (scrollTop < start + clientHeight && (await loaded.grow(-1))) {
      await tick();
      // WebKit does not anchor the view to its text when more is put above it.
      if (pane && pane.scrollTop > 0) pane.scrollTop += topOf(text) + text.offsetHeight - end;
    } else if (end - scrollTop < 2 * clientHeight && (await loaded.grow(1))) {
      await tick();
    } else return;
    await fill();
  }

  /** The web view would glide there, and stop at the first text that loads on the way. */
  function jumpToEnds(event: KeyboardEvent): void {
    if (!pane || event.shiftKey || event.altKey || (event.key !== 'Home' && event.key !== 'End')) return;
    pane.scrollTop = event.key === 'Home' ? 0 : pane.scrollHeight;
    event.preventDefault();
  }

  function pointAtClick({ target }: MouseEvent): void {
    const passage = target instanceof Element && target.closest<HTMLElement>('[data-passage]')?.dataset.passage;
    if (!passage || !getSelection()?.isCollapsed) return;
    clicked = true;
    reader.point({ index: Number(passage), page: null });
  }
</script>

{#if loaded.failure}<Banner icon={CircleAlertIcon} tone="danger">{loaded.failure.message}</Banner>{/if}
<div class="scrolled">
  <!-- From the keyboard, "next" and "previous" point at a passage. -->
  <!-- svelte-ignore a11y_no_noninteractive_tabindex, a11y_no_noninteractive_element_interactions -->
  <div
    bind:this={pane}
    class={['pane', { finding: reader.finder.pattern }]}
    role="document"
    aria-label={document.outline.title}
    tabindex="0"
    onscroll={() => {
      noteView();
      void fill();
    }}
    onclick={pointAtClick}
    onkeydown={jumpToEnds}
  >
    <div bind:offsetHeight={height} class="column" style:--zoom={reader.zoom}>
      {#if loaded.passages.length && !above}
        {#if note}<NoteProperties properties={note.properties} />{/if}
        {#if conversation}
          <Messages side="earlier" messages={conversation.earlier} total={conversation.position - 1} {query} />
        {/if}
      {/if}
      <div bind:this={text} class="text selectable" style:margin="{above * room}px 0 {below * room}px">
        {#each frames as { key, frame, blocks } (key)}
          <TextFrame {frame} {blocks} focused={reader.at?.index} />
        {/each}
      </div>
      {#if loaded.passages.length && !below}
        {#if note}<Backlinks />{/if}
        {#if conversation}
          {const { later, count, position } = conversation}
          <Messages side="later" messages={later} total={count - position} {query} />
        {/if}
      {/if}
    </div>
  </div>
  {#if height}<ScrollMarks {share} />{/if}
</div>
<ReaderFoot />

<style>
  .scrolled {
    position: relative;
    flex: 1;
    min-height: 0;
  }
  .pane {
    position: absolute;
    inset: 0;
    overflow: auto;
    background: var(--ground);
    overflow-anchor: none;
  }
  /* The query's words are faint outside the passage, which they would drown. Those that are being found never are. */
  .pane:not(.finding) .text :global([data-passage]:not(.focused) mark.word) {
    background: var(--mark-faint);
  }
  .column {
    max-width: 46em;
    min-height: 100%;
    margin: 0 auto;
    padding: var(--space-3) clamp(var(--space-2), 6%, var(--space-6)) var(--space-6);
    font-size: calc(var(--type-reading) * var(--zoom));
    line-height: 1.65;
  }
  .text {
    display: flow-root;
  }
</style>
