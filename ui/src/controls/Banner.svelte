<!-- A strip across a pane: something to know, and what can be done about it. -->
<script lang="ts">
  import type { LucideIcon } from '@lucide/svelte';
  import type { Snippet } from 'svelte';

  interface Props {
    icon: LucideIcon;
    tone?: 'accent' | 'warning' | 'danger';
    children: Snippet;
    actions?: Snippet;
  }
  let { icon: Icon, tone = 'accent', children, actions }: Props = $props();
</script>

<div class="banner {tone}" role={tone === 'danger' ? 'alert' : undefined}>
  <Icon />
  <p class="grow">{@render children()}</p>
  {@render actions?.()}
</div>

<style>
  .banner {
    display: flex;
    flex: none;
    align-items: center;
    gap: var(--space-1);
    padding: var(--space-1) var(--space-2);
    border-bottom: var(--hairline);
    background: var(--accent-wash);
    color: var(--accent);
  }
  .warning {
    background: var(--warning-wash);
    color: var(--warning);
  }
  .danger {
    background: var(--danger-wash);
    color: var(--danger);
  }
  p {
    color: var(--text);
    overflow-wrap: anywhere;
  }
</style>
