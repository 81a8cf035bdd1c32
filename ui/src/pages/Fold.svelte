<!-- One line that opens into a list. -->
<script lang="ts">
  import type { LucideIcon } from '@lucide/svelte';
  import ChevronDownIcon from '@lucide/svelte/icons/chevron-down';
  import ChevronRightIcon from '@lucide/svelte/icons/chevron-right';
  import { untrack, type Snippet } from 'svelte';
  import { number } from '../text/format';

  interface Props {
    icon: LucideIcon;
    title: string;
    count: number;
    listed: number;
    startsOpen?: boolean;
    actions?: Snippet;
    children: Snippet;
  }
  let { icon: Icon, title, count, listed, startsOpen = false, actions, children }: Props = $props();

  let open = $state(untrack(() => startsOpen));
</script>

<div class="fold">
  <div class="row">
    <button class="head row grow faint" aria-expanded={open} onclick={() => (open = !open)}>
      {#if open}<ChevronDownIcon />{:else}<ChevronRightIcon />{/if}
      <Icon />
      <strong class="clip" {title}>{title}</strong>
      <span class="figures">{number(count)}</span>
    </button>
    {@render actions?.()}
  </div>
  {#if open}
    <ul>
      {@render children()}
      {#if count > listed}<li class="faint">and {number(count - listed)} more</li>{/if}
    </ul>
  {/if}
</div>

<style>
  .fold {
    border-bottom: var(--hairline);
  }
  .head {
    height: 44px;
  }
  strong {
    color: var(--text);
  }
  ul {
    padding: 0 0 var(--space-1h) var(--space-6);
  }
</style>
