<script lang="ts">
  import { untrack } from 'svelte';
  import { api } from '../api/commands';
  import { toFailure } from '../api/failure';
  import type { DocumentRef } from '../api/types/DocumentRef';
  import type { PageWord } from '../api/types/PageWord';
  import { reader } from '../state/reader.svelte';
  import { PAGE_GAP, type PageBox } from './layout';
  import TextLayer from './TextLayer.svelte';

  interface Props {
    id: DocumentRef;
    page: number;
    box: PageBox;
    /** It is the page that the user asked for, and not one that may only be scrolling by. */
    urgent: boolean;
    onwords: (words: PageWord[]) => void;
  }
  let { id, page, box, urgent, onwords }: Props = $props();

  /** Pages that fly by, and the widths that a drag passes through, are not drawn. */
  const SETTLE_MS = 100;
  const WIDTH_STEP = 100;
  const WIDEST_PICTURE = 4000;

  let picture: string | null = $state(null);
  let failure: string | null = $state(null);
  let words: PageWord[] = $state.raw([]);
  const pixels = $derived(
    Math.min(Math.ceil((box.width * devicePixelRatio) / WIDTH_STEP) * WIDTH_STEP, WIDEST_PICTURE),
  );

  /** Gives the function that calls it off. */
  function load<Answer>(atOnce: boolean, ask: () => Promise<Answer>, show: (answer: Answer) => void): () => void {
    let wanted = true;
    const timer = setTimeout(
      async () => {
        try {
          const answer = await ask();
          if (wanted) show(answer);
        } catch (error) {
          if (wanted) failure = toFailure(error).message;
        }
      },
      atOnce ? 0 : SETTLE_MS,
    );
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }

  $effect(() => {
    const width = pixels;
    return load(
      untrack(() => urgent && !picture),
      () => api.pagePicture(id, page, width),
      (bytes) => {
        picture = URL.createObjectURL(new Blob([bytes]));
      },
    );
  });

  $effect(() => {
    const url = picture;
    return () => url && URL.revokeObjectURL(url);
  });

  $effect(() => {
    const focus = reader.focus;
    return load(
      urgent,
      () => api.pageWords(id, page, focus),
      (answer) => {
        words = answer;
        onwords(answer);
      },
    );
  });
</script>

<div
  class="page"
  style:top="{box.top}px"
  style:left="{PAGE_GAP}px"
  style:width="{box.width}px"
  style:height="{box.height}px"
>
  {#if picture}
    <img src={picture} alt="Page {page}" draggable="false" />
  {:else if failure}
    <p>{failure}</p>
  {/if}
  <TextLayer {words} {box} />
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
