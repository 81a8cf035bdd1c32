<script lang="ts">
  import { untrack } from 'svelte';
  import type { DocumentRef } from '../api/types/DocumentRef';
  import type { PageWord } from '../api/types/PageWord';
  import { DrawnPage } from '../state/drawnPage.svelte';
  import { quotes } from '../state/quotes.svelte';
  import { reader } from '../state/reader.svelte';
  import { watch } from '../state/watch.svelte';
  import { PAGE_GAP, type PageBox } from './layout';
  import { markWords } from './occurrences';
  import TextLayer from './TextLayer.svelte';

  interface Props {
    id: DocumentRef;
    page: number;
    box: PageBox;
    urgent: boolean;
    onwords: (words: PageWord[]) => void;
  }
  let { id, page, box, urgent, onwords }: Props = $props();

  const WIDTH_STEP = 100;
  const WIDEST_PICTURE = 4000;

  const pixels = $derived(
    Math.min(Math.ceil((box.width * devicePixelRatio) / WIDTH_STEP) * WIDTH_STEP, WIDEST_PICTURE),
  );

  const drawn = new DrawnPage({
    ...untrack(() => ({ id, page })),
    pixels: () => pixels,
    focus: () => reader.focus,
    quotes: () => quotes.total,
    urgent: () => urgent,
  });

  const words = $derived.by(() => {
    const { pattern, current } = reader.finder;
    return drawn.words && pattern ? markWords(drawn.words, pattern, current?.nth ?? null) : drawn.words;
  });

  watch(
    () => drawn.words,
    () => words && onwords(words),
  );
</script>

<div
  class="page"
  data-page={page}
  style:top="{box.top}px"
  style:left="{PAGE_GAP}px"
  style:width="{box.width}px"
  style:height="{box.height}px"
>
  {#if drawn.picture}
    <img src={drawn.picture} alt="Page {page}" draggable="false" />
    <TextLayer words={drawn.words ?? []} marked={words ?? []} {box} />
  {:else if drawn.failure}
    <p>{drawn.failure}</p>
  {/if}
</div>

<style>
  .page {
    position: absolute;
    overflow: hidden;
    outline: var(--hairline);
    background: var(--paper);
  }
  img {
    display: block;
    width: 100%;
    height: 100%;
  }
  p {
    padding: var(--space-6);
    color: var(--paper-text);
    text-align: center;
    overflow-wrap: anywhere;
  }
</style>
