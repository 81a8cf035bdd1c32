<!-- Blocks that stand apart from the text, and may be folded: what a mail quotes, or a note's callout or quotation. -->
<script lang="ts">
  import ChevronDownIcon from '@lucide/svelte/icons/chevron-down';
  import ChevronRightIcon from '@lucide/svelte/icons/chevron-right';
  import { untrack } from 'svelte';
  import IconButton from '../controls/IconButton.svelte';
  import type { Block } from './blocks';
  import { calloutOf } from './callouts';
  import { mustShow, type Frame } from './folds';
  import TextBlock from './TextBlock.svelte';

  let { frame, blocks, focused }: { frame: Frame; blocks: Block[]; focused: number | undefined } = $props();

  const kind = $derived(typeof frame === 'object' ? frame.style : frame);
  const callout = $derived(typeof frame === 'object' && kind === 'callout' ? calloutOf(frame.value) : null);
  let folded = $state(untrack(() => kind === 'quoted' || kind === 'properties' || callout?.fold === '-'));

  const title = $derived(blocks[0]?.kind === 'title' ? blocks[0] : undefined);
  const rest = $derived(title ? blocks.slice(1) : blocks);
  const shown = $derived(rest.filter((block) => !folded || mustShow(block, focused)));
  /** Each block that follows some that are left out, and `undefined` where the last ones are. */
  const afterGaps = $derived(
    shown.length
      ? [...shown, undefined].filter(
          (block, at) => (block ? rest[rest.indexOf(block) - 1] : rest.at(-1)) !== shown[at - 1],
        )
      : [],
  );
  const Chevron = $derived(folded ? ChevronRightIcon : ChevronDownIcon);

  function toggle(event: MouseEvent): void {
    event.stopPropagation();
    folded = !folded;
  }
</script>

{#snippet gap(before: Block | undefined)}
  {#if folded && afterGaps.includes(before)}<p class="gap faint" data-chrome>[…]</p>{/if}
{/snippet}

{#snippet body()}
  {#each shown as block (block.key)}{@render gap(block)}<TextBlock {block} {focused} />{/each}
  {@render gap(undefined)}
{/snippet}

{#if callout}
  <div class="callout" role="note" style:--tone="var(--{callout.tone})">
    <div class="head row">
      <callout.icon />
      <div class="grow">
        {#if title}<TextBlock block={title} {focused} />{/if}
      </div>
      {#if callout.fold}<IconButton
          icon={Chevron}
          label="Callout's text"
          aria-expanded={!folded}
          onclick={toggle}
        />{/if}
    </div>
    {@render body()}
  </div>
{:else if kind === 'quoted'}
  <button class="fold row faint" data-chrome aria-expanded={!folded} onclick={toggle}><Chevron />Quoted text</button>
  {#if shown.length}<blockquote>{@render body()}</blockquote>{/if}
{:else if kind === 'quotation'}
  <blockquote>{@render body()}</blockquote>
{:else if kind !== 'properties'}
  {@render body()}
{:else if shown.length}
  <p class="caption" data-chrome>Properties and links</p>
  <blockquote>{@render body()}</blockquote>
{/if}

<style>
  blockquote {
    margin-bottom: 0.9em;
    padding-inline-start: var(--space-1h);
    border-inline-start: 2px solid var(--line-strong);
    color: var(--text-soft);
  }
  .gap {
    margin-bottom: 0.9em;
    line-height: 1;
  }
  .fold {
    --icon: 14px;
    gap: var(--space-half);
    min-height: 24px;
    margin-bottom: var(--space-1);
    padding-inline-end: var(--space-1);
    font-size: var(--type-body);
    cursor: pointer;
    -webkit-user-select: none;
    user-select: none;
  }
  .fold:hover {
    color: var(--text);
  }
  .callout {
    margin-bottom: 0.9em;
    padding: var(--space-1) var(--space-2);
    border-radius: var(--radius);
    background: var(--ground-side);
    box-shadow: inset 3px 0 var(--tone);
  }
  .callout > :global(:last-child:not(.head)) {
    margin-bottom: var(--space-half);
  }
  .head {
    min-height: var(--control);
    color: var(--tone);
  }
</style>
