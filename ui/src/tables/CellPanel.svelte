<!-- Under the grid: all that the selected cell says, and what can be decided about it. -->
<script lang="ts">
  import Undo2Icon from '@lucide/svelte/icons/undo-2';
  import type { CellRef } from '../api/types/CellRef';
  import IconButton from '../controls/IconButton.svelte';
  import type { CellReview } from '../state/cellReview.svelte';
  import { reader } from '../state/reader.svelte';
  import { number } from '../text/format';
  import { keyCaps } from '../text/keys';
  import CellNote from './CellNote.svelte';
  import { cellKey, isDecided, quotationOf, standing } from './cells';
  import CellSign from './CellSign.svelte';
  import { runTableKey, TABLE_KEYS } from './keys';

  let { review, at }: { review: CellReview; at: CellRef } = $props();

  type Action = keyof typeof TABLE_KEYS;

  const { cell, shown, row, candidate, candidates, candidateIndex } = $derived(review);
  const heading = $derived.by(() => {
    if (review.awaitsCandidates) return 'Looking for other passages…';
    if (!candidate) return shown ? standing(shown) : '';
    if (!candidates) return 'The nearest passage';
    return `Candidate ${number(candidateIndex + 1)} of ${number(candidates.length)}`;
  });
  const quotes = $derived(shown?.state === 'suggested' || shown?.state === 'confirmed');

  function run(action: Action): void {
    runTableKey(TABLE_KEYS[action], review);
  }
</script>

{#snippet button(action: Action, label: string, primary: boolean = false)}
  {const key = $derived(TABLE_KEYS[action].keys[0])}
  <!-- A press must not take away the selection in the reader. -->
  <button
    class={['button', { primary }]}
    aria-label={label}
    aria-keyshortcuts={key}
    onmousedown={(event) => event.preventDefault()}
    onclick={() => run(action)}
  >
    {label}<kbd aria-hidden="true" data-key={keyCaps(key).join('+')}></kbd>
  </button>
{/snippet}

<section aria-label="Cell">
  <div class="row small">
    {#if shown && !candidate}<CellSign cell={shown} />{/if}
    <strong class="clip" aria-live="polite">{heading}</strong>
    <bdi class="grow clip faint">{quotes ? shown?.passage?.location : ''}</bdi>
    <IconButton icon={Undo2Icon} label="Undo" disabled={!review.undoable.length} onclick={() => run('undo')} />
  </div>
  <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
  <div class="words" role="group" aria-label="What the cell says" tabindex="0">
    {#if review.writesNote}
      <CellNote {review} {at} />
    {:else if cell?.note}
      <p class="note selectable" dir="auto">{cell.note}</p>
    {/if}
    {#if row?.incomplete && !quotes}<p class="warning">{row.incomplete}</p>{/if}
    {#if shown?.changed}<p class="warning">The document no longer has the words that you confirmed.</p>{/if}
    {#if shown && quotes}
      {const { before, answer, after } = $derived(quotationOf(shown))}
      {#key cellKey(at) + answer}
        <blockquote class="selectable" dir="auto">
          {before}{#if answer}<mark {@attach (mark) => mark.scrollIntoView({ block: 'nearest' })}>
              {answer}
            </mark>{/if}{after}
        </blockquote>
      {/key}
    {:else if shown?.state === 'not-found'}
      <p class="faint">
        No passage fits the question well. The document may still answer it, so look before you decide.
      </p>
    {:else if shown?.state === 'absent'}
      <p class="faint">You decided that this document does not answer the question.</p>
    {/if}
  </div>
  <div class="actions">
    {#if shown}
      {#if review.canTake}
        {@render button('take', reader.selection ? 'Take the selection' : 'Take this passage', true)}
      {:else if shown.state === 'suggested'}
        {@render button('confirm', 'Confirm', true)}
      {:else if isDecided(shown)}
        {@render button('clear', 'Take back')}
      {/if}
      {#if shown.state === 'not-found'}
        {@render button('next', 'Nearest passage', !review.canTake)}
      {:else}
        {@render button('next', 'Next candidate')}
      {/if}
      {#if cell?.state !== 'absent'}{@render button('absent', 'Not in this document')}{/if}
      {@render button('note', 'Note')}
    {/if}
  </div>
</section>

<style>
  section {
    --icon: 14px;
    flex: none;
    padding: var(--space-half) var(--space-1) var(--space-1h) var(--space-2);
    border-top: 1px solid var(--line-strong);
    background: var(--ground-side);
  }
  /* Of one height whatever the cell says, so that neither the grid nor the buttons move. */
  .words {
    display: flex;
    flex-direction: column;
    gap: var(--space-half);
    height: 80px;
    margin-bottom: var(--space-1);
    padding-right: var(--space-1);
    overflow-y: auto;
  }
  blockquote {
    color: var(--text-soft);
  }
  mark {
    border-radius: 2px;
    background: var(--mark-answer);
    color: var(--text);
  }
  .note {
    padding-left: var(--space-1);
    border-left: 2px solid var(--accent);
    white-space: pre-line;
  }
  .warning {
    color: var(--warning);
  }
  .actions {
    display: flex;
    flex-wrap: wrap;
    align-content: start;
    gap: var(--space-half);
    min-height: var(--control);
  }
  .button {
    padding: 0 6px 0 10px;
  }
  kbd {
    padding: 0 var(--space-half);
    border-radius: 4px;
    background: var(--ground-pressed);
    color: var(--text-soft);
    font: 11px / 16px var(--font);
  }
  .primary kbd {
    background: var(--accent-fill-hover);
    color: inherit;
  }
  /* Drawn by the style, so that the button's text and its name stay the same for voice control. */
  kbd::after {
    content: attr(data-key);
  }
  @container table (width < 580px) {
    .words {
      height: 60px;
    }
    .actions {
      min-height: calc(2 * var(--control) + var(--space-half));
    }
  }
</style>
