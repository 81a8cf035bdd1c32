<script lang="ts">
  import type { Span } from '../api/types/Span';
  import { collected } from '../state/collected.svelte';
  import { reader } from '../state/reader.svelte';
  import { textOf, type Block } from './blocks';
  import NoteSpans from './NoteSpans.svelte';
  import { styleOf } from './styles';

  let { block, focused }: { block: Block; focused: number | undefined } = $props();

  const TAGS = { heading: 'h4', title: 'p', paragraph: 'p', code: 'pre', headers: 'p' };
  /** In a wide table, a cell of prose keeps this many characters on a line, and the table scrolls. */
  const NARROWEST_CELL = 16;

  function classesOf(passage: number): Record<string, boolean> {
    const all = reader.document ? collected.in(reader.document.id) : [];
    return { focused: passage === focused, collected: all.some(({ index }) => index === passage) };
  }

  function leastWidth(spans: Span[]): string {
    return `${Math.min(textOf(spans).length, NARROWEST_CELL)}ch`;
  }
</script>

{#if block.kind === 'place'}
  <div class="place caption row"><bdi class="clip">{block.text}</bdi></div>
{:else if block.kind === 'table'}
  {const columns = $derived(Math.max(...block.rows.map(({ cells }) => cells.length)))}
  <table>
    <tbody>
      {#each block.rows as { passage, cells }, row (row)}
        <tr data-passage={passage} class={classesOf(passage)}>
          {#each cells as spans, cell (cell)}<td
              dir="auto"
              colspan={cells.length === 1 ? columns : 1}
              style:min-width={leastWidth(spans)}
            >
              <NoteSpans {spans} />
            </td>{/each}
        </tr>
      {/each}
    </tbody>
  </table>
{:else}
  {const level = $derived(styleOf(block.runs[0]?.spans[0], 'heading')?.value)}
  <svelte:element this={TAGS[block.kind]} class={block.kind} data-level={level} dir="auto">
    {#each block.runs as { passage, spans } (passage)}<span data-passage={passage} class={classesOf(passage)}>
        <NoteSpans {spans} />
      </span>{/each}
  </svelte:element>
{/if}

<style>
  .place {
    margin: var(--space-4) 0 var(--space-2);
  }
  .place::after {
    flex: 1;
    border-top: var(--hairline);
    content: '';
  }
  .heading {
    margin: 1.4em 0 0.5em;
    font-size: 1.15em;
    line-height: 1.35;
  }
  .heading[data-level='1'] {
    font-size: 1.45em;
  }
  .heading[data-level]:not([data-level='1'], [data-level='2']) {
    font-size: 1em;
  }
  .title {
    font-weight: var(--strong);
  }
  .title::first-letter {
    text-transform: uppercase;
  }
  .place:first-child,
  .heading:first-child {
    margin-top: 0;
  }
  .paragraph {
    margin-bottom: 0.9em;
    white-space: pre-line;
  }
  .headers {
    margin-bottom: var(--space-2);
    padding-bottom: var(--space-2);
    border-bottom: var(--hairline);
    color: var(--text-soft);
    font-size: 0.87em;
    white-space: pre-line;
  }
  .code {
    margin-bottom: 1em;
    font-size: 0.82em;
    tab-size: 4;
    white-space: pre-wrap;
  }
  table {
    margin-bottom: 1em;
    border-collapse: collapse;
    font-size: 0.85em;
    line-height: 1.4;
    overflow-wrap: break-word;
  }
  td {
    max-width: 32em;
    padding: var(--space-half) var(--space-1);
    border: var(--hairline);
    vertical-align: top;
  }
  .focused {
    background: var(--mark-passage);
  }
  .collected {
    text-decoration-line: underline;
    text-decoration-color: var(--mark-collected);
    text-underline-offset: 0.25em;
  }
  span.focused {
    padding-block: 0.2em;
  }
</style>
