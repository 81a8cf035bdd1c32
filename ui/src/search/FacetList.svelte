<!-- The values of one filter, each with its count. It is one stop for Tab, and the arrows move within it. -->
<script lang="ts">
  import { watch } from '../state/watch.svelte';
  import { count, number } from '../text/format';
  import type { FacetLine } from './facets';

  interface Props {
    title: string;
    /** Absent until they are counted. */
    lines: FacetLine[] | undefined;
    chosen: string[];
    ontoggle: (value: string) => void;
  }
  let { title, lines, chosen, ontoggle }: Props = $props();

  const STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1, Home: -Infinity, End: Infinity };

  let list: HTMLElement;
  let current = $state('');
  const at = $derived(Math.max(0, lines?.findIndex(({ value }) => value === current) ?? 0));

  function focus(index: number): void {
    const buttons = list.querySelectorAll('button');
    buttons[Math.max(0, Math.min(index, buttons.length - 1))]?.focus();
  }

  // A choice changes the counts and so the order, and the focus must follow its value.
  let hadFocus = false;
  $effect.pre(() => void (hadFocus = lines !== undefined && list?.contains(document.activeElement)));
  watch(
    () => lines,
    () => hadFocus && focus(at),
  );

  function pressed(event: KeyboardEvent): void {
    const step = STEPS[event.key];
    if (!step || event.altKey) return;
    event.preventDefault();
    focus(at + step);
  }
</script>

<div class="facet">
  <span class="caption" aria-hidden="true">{title}</span>
  <div class="list small" role="group" aria-label="{title}s" bind:this={list}>
    {#each lines ?? [] as { value, text, documents, depth }, index (index)}
      <button
        class="row"
        tabindex={index === at ? 0 : -1}
        title={value}
        aria-label="{text} {count(documents, 'document')}"
        aria-pressed={chosen.includes(value)}
        style:--depth={depth}
        onfocus={() => (current = value)}
        onkeydown={pressed}
        onclick={() => ontoggle(value)}
      >
        <span class="grow clip" dir="auto">{text}</span>
        <span class="count figures">{number(documents)}</span>
      </button>
    {:else}
      {#if lines}<p class="faint">None</p>{/if}
    {/each}
  </div>
</div>

<style>
  .facet {
    padding: 0 0 0 var(--space-1);
  }
  .facet:not(:last-child) {
    border-right: var(--hairline);
  }
  .caption,
  p {
    display: block;
    padding: 0 var(--space-1);
    line-height: 24px;
  }
  /* Its height is fixed, so that the hits below stay still. Half a line shows that there are more. */
  .list {
    height: 84px;
    overflow: hidden auto;
  }
  @media (max-height: 680px) {
    .list {
      height: 60px;
    }
  }
  button {
    width: 100%;
    height: 24px;
    padding: 0 var(--space-1) 0 calc(var(--space-1) + var(--depth) * var(--space-1h));
  }
  button:hover {
    background: var(--ground-hover);
  }
  button[aria-pressed='true'] {
    background: var(--accent-fill);
    color: var(--on-accent);
  }
  button[aria-pressed='true']:focus-visible {
    outline-color: var(--text);
  }
  [aria-pressed='false'] .count {
    color: var(--text-faint);
  }
</style>
