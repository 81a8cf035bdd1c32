<!-- What a pane says when it has nothing to list. -->
<script lang="ts">
  import type { LucideIcon } from '@lucide/svelte';
  import type { Snippet } from 'svelte';

  interface Props {
    icon: LucideIcon;
    title: string;
    text?: string;
    children?: Snippet;
  }
  let { icon: Icon, title, text, children }: Props = $props();
</script>

<div class="blank">
  <Icon />
  <strong>{title}</strong>
  {#if text}<p>{text}</p>{/if}
  {@render children?.()}
</div>

<style>
  .blank {
    display: flex;
    flex: 1;
    flex-direction: column;
    align-items: center;
    justify-content: center;
    gap: var(--space-1);
    padding: var(--space-6) var(--space-3);
    color: var(--text-faint);
    text-align: center;
  }
  .blank > :global(.lucide) {
    width: 32px;
    height: 32px;
    stroke-width: 1.25;
  }
  strong {
    color: var(--text);
    font-size: var(--type-reading);
  }
  p {
    max-width: 360px;
    margin-bottom: var(--space-1);
    overflow-wrap: anywhere;
  }
</style>
