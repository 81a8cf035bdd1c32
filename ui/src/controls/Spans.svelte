<!-- A document's text, with the reasons why it matched marked. -->
<script lang="ts">
  import type { Span } from '../api/types/Span';

  let { spans }: { spans: Span[] } = $props();
</script>

{#each spans as { text, word, meaning }, index (index)}{#if word || meaning}<mark class={{ word, meaning }}>
      {text}
    </mark>{:else}{text}{/if}{/each}

<style>
  mark {
    background: var(--mark-meaning);
    color: var(--text);
  }
  .word {
    border-radius: 2px;
    background: var(--mark-word);
  }
</style>
