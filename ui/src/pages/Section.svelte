<script lang="ts">
  import type { Snippet } from 'svelte';

  let { title, children }: { title: string; children: Snippet } = $props();
</script>

<section>
  <h3 class="caption">{title}</h3>
  {@render children()}
</section>

<style>
  h3 {
    padding-bottom: var(--space-1);
    border-bottom: var(--hairline);
  }
</style>
