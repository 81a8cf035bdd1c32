<!-- A document's first tags, in a line that it shares. -->
<script lang="ts">
  import { number } from '../text/format';

  let { tags }: { tags: string[] } = $props();

  const SHOWN = 2;
  /** A tag that the user adds comes last, and must be seen. */
  const shown = $derived(tags.slice(-SHOWN));
</script>

{#if tags.length}
  <span class="tags row" title={tags.join('\n')}>
    {#each shown as tag, index (index)}<bdi class="tag clip">{tag}</bdi>{/each}
    {#if tags.length > SHOWN}<span>+{number(tags.length - SHOWN)}</span>{/if}
  </span>
{/if}

<style>
  .tags {
    flex: none;
    gap: 2px;
    max-width: 40%;
    color: var(--text-soft);
    font-size: 11px;
  }
  .tag {
    padding: 0 6px;
    border-radius: 8px;
    background: var(--ground-pressed);
    line-height: 16px;
  }
</style>
