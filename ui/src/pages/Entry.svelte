<!-- A line of a section: a name, a word on it, and its controls. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  let { name, detail, children }: { name: string; detail?: string; children?: Snippet } = $props();
</script>

<div class="entry row">
  <div class="grow">
    <p class="name"><bdi>{name}</bdi></p>
    {#if detail}<p class="faint small selectable">{detail}</p>{/if}
  </div>
  {@render children?.()}
</div>

<style>
  .entry {
    min-height: var(--bar);
    padding: var(--space-1) 0;
    border-bottom: var(--hairline);
  }
  .grow {
    padding-right: var(--space-2);
  }
  .name {
    overflow-wrap: anywhere;
  }
</style>
