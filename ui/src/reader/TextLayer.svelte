<!-- Over a page's picture: the highlights, and its words, unseen but selectable. -->
<script lang="ts" module>
  const ruler = document.createElement('canvas').getContext('2d');
  if (ruler) ruler.font = '100px sans-serif';

  function widthInEms(text: string): number {
    return (ruler?.measureText(text.trim()).width || 100) / 100;
  }
</script>

<script lang="ts">
  import type { PageWord } from '../api/types/PageWord';
  import { reader } from '../state/reader.svelte';
  import { bands, linesOf, passageBoxes, type Band } from './bands';
  import type { PageBox } from './layout';
  import type { Marked } from './styles';

  /** `marked` has the same words. It changes with each key of a find, and placing them again would hold up the next. */
  let { words, marked, box }: { words: PageWord[]; marked: Marked<PageWord>[]; box: PageBox } = $props();

  /** The query's words are faint outside the passage, which they would drown. Those that are being found never are. */
  const isStrong = (word: PageWord): boolean => word.passage || reader.finder.pattern !== null;
  /** From the lowest to the topmost. */
  const layers: Record<string, Band[]> = $derived({
    edge: passageBoxes(marked),
    faint: linesOf(marked, (word) => word.word && !isStrong(word)),
    passage: bands(marked, 'passage'),
    meaning: bands(marked, 'meaning'),
    word: linesOf(marked, (word) => word.word && isStrong(word)),
    answer: bands(marked, 'answer'),
    current: bands(marked, 'current'),
    collected: bands(marked, 'collected'),
  });

  /** Stretches each word over its picture. One that is far taller than wide runs down the page. */
  const placed = $derived(
    words.map((word) => {
      const [width, height] = [word.width * box.width, word.height * box.height];
      const ems = widthInEms(word.text);
      const upright = ems < 1.5 || height < 1.5 * width;
      const size = Math.max(1, upright ? height : width);
      const stretch = `scaleX(${(upright ? width : height) / (ems * size)})`;
      return { word, size, transform: upright ? stretch : `translateX(${size}px) rotate(90deg) ${stretch}` };
    }),
  );
</script>

<div class="bands">
  {#each Object.entries(layers) as [reason, all] (reason)}
    {#each all as { left, top, width, height }, index (index)}
      <div
        class="band {reason}"
        style:left="{left * 100}%"
        style:top="{top * 100}%"
        style:width="{width * 100}%"
        style:height="{height * 100}%"
      ></div>
    {/each}
  {/each}
</div>
<div class="words selectable">
  {#each placed as { word, size, transform }, index (index)}
    <svelte:element
      this={marked[index]?.word || marked[index]?.meaning ? 'mark' : 'span'}
      class="text"
      style:left="{word.left * 100}%"
      style:top="{word.top * 100}%"
      style:font-size="{size}px"
      style:transform
    >
      {word.text}
    </svelte:element>
  {/each}
</div>

<style>
  /* The bands cover each other and then tint the page as one, or yellow over blue would make grey. */
  .bands {
    position: absolute;
    inset: 0;
    mix-blend-mode: multiply;
  }
  .band {
    position: absolute;
    box-sizing: content-box;
    margin: -1px;
    padding: 1px;
    border-radius: 2px;
  }
  .passage {
    background: var(--paper-passage);
  }
  .edge {
    margin-left: -10px;
    border-left: 3px solid var(--paper-edge);
    border-radius: 0;
  }
  .faint {
    background: var(--paper-faint);
  }
  .collected {
    border-bottom: 1.5px solid var(--paper-collected);
    border-radius: 0;
  }
  .meaning {
    background: var(--paper-meaning);
  }
  .word {
    background: var(--paper-word);
  }
  .answer {
    background: var(--paper-answer);
  }
  .current {
    background: var(--paper-current);
  }
  .words {
    position: absolute;
    inset: 0;
  }
  .text {
    position: absolute;
    background: none;
    color: transparent;
    font-family: sans-serif;
    line-height: 1;
    white-space: pre;
    transform-origin: 0 0;
  }
  .text::selection {
    background: var(--paper-selection);
    color: transparent;
  }
</style>
