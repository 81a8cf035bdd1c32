<!-- A paragraph beside its counterpart. -->
<script lang="ts">
  import type { Pair } from '../api/types/Pair';
  import type { Span } from '../api/types/Span';
  import { isChange } from './lines';

  let { pair, current }: { pair: Pair; current: boolean } = $props();

  const NAMES = { same: '', edited: 'Edited', added: 'Added', removed: 'Removed' };
  const name = $derived([NAMES[pair.change], pair.moved ? 'Moved' : ''].filter(Boolean).join(' · '));
</script>

{#snippet side(text: string | null, spans: Span[], page: number | null, tag: 'del' | 'ins')}
  <div class={['side', tag, { absent: text === null }]}>
    {#if text !== null}
      {#if name}
        <div class="note row small figures">
          <strong class="grow">{tag === 'ins' || pair.b === null ? name : ''}</strong>
          {#if page !== null}p. {page}{/if}
        </div>
      {/if}
      <p class="selectable" dir="auto">
        {#each spans as span, index (index)}{#if span.word}<svelte:element this={tag} class="word">
              {span.text}
            </svelte:element>{:else}{span.text}{/if}{:else}{text}{/each}
      </p>
    {/if}
  </div>
{/snippet}

<div class={['pair', pair.change, { changed: isChange(pair), current }]} aria-current={current || undefined}>
  {@render side(pair.a, pair.a_spans, pair.a_page, 'del')}
  {@render side(pair.b, pair.b_spans, pair.b_page, 'ins')}
</div>

<style>
  .pair {
    display: grid;
    grid-template-columns: repeat(2, minmax(0, 1fr));
    border-bottom: var(--hairline);
    color: var(--text-faint);
  }
  .changed {
    color: var(--text);
  }
  .current {
    outline: 2px solid var(--accent);
    outline-offset: -2px;
  }
  .side {
    padding: var(--space-1h) var(--space-2);
  }
  .side.ins {
    border-left: var(--hairline);
  }
  .absent {
    background: var(--ground-side);
  }
  .removed .del {
    background: var(--danger-wash);
  }
  .added .ins {
    background: var(--added-wash);
  }
  .note {
    height: 18px;
    margin-bottom: 2px;
    color: var(--text-faint);
  }
  strong {
    color: var(--accent);
  }
  .removed strong {
    color: var(--danger);
  }
  .added strong {
    color: var(--added);
  }
  p {
    max-width: 46em;
    line-height: 1.6;
    white-space: pre-line;
  }
  .word {
    border-radius: 2px;
    text-underline-offset: 3px;
  }
  .del .word {
    background: var(--removed-word);
  }
  .ins .word {
    background: var(--added-word);
  }
</style>
