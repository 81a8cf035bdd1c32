<script lang="ts">
  import type { LucideIcon } from '@lucide/svelte';
  import { layout } from '../state/layout.svelte';
  import { number } from '../text/format';

  interface Props {
    icon: LucideIcon;
    label: string;
    title?: string;
    count?: number;
    current?: boolean;
    quiet?: boolean;
    onclick: () => void;
  }
  let { icon: Icon, label, title, count, current = false, quiet = false, onclick }: Props = $props();
  const id = $props.id();
</script>

<button
  class={['row', { quiet }]}
  aria-label={label}
  aria-describedby={count && !layout.folded ? id : undefined}
  aria-current={current ? 'page' : undefined}
  title={layout.folded ? label : title}
  {onclick}
>
  <Icon />
  {#if !layout.folded}<span class="grow clip" dir="auto">{label}</span>
    {#if count}<span {id} class="count faint small figures" aria-hidden="true" data-count={number(count)}
      ></span>{/if}{/if}
</button>

<style>
  button {
    width: 100%;
    height: var(--space-4);
    padding: 0 var(--space-1);
    color: var(--text-soft);
  }
  @media (max-height: 680px) {
    button {
      height: var(--control);
    }
  }
  button:hover {
    background: var(--ground-hover);
  }
  button[aria-current] {
    background: var(--ground-pressed);
    color: var(--text);
  }
  button[aria-current] > :global(.lucide) {
    color: var(--accent);
  }
  button[aria-current] .count {
    color: inherit;
  }
  .quiet {
    height: var(--control);
    color: var(--text-faint);
  }
  /* Drawn by the style, so that the button's text and its name stay the same for voice control. */
  .count::after {
    content: attr(data-count);
  }
</style>
