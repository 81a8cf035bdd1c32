<!-- A document's text, with the reasons why it matched marked. -->
<script lang="ts">
  import type { Span } from '../api/types/Span';
  import type { Marked } from '../reader/styles';

  let { spans }: { spans: Marked<Span>[] } = $props();
</script>

{#each spans as { text, word, meaning, answer, current }, index (index)}{#if word || meaning || answer}<mark
      class={{ word, meaning, answer, current }}
    >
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
  .answer {
    border-radius: 0;
    background: var(--mark-answer);
  }
  .current {
    background: var(--mark-current);
  }
</style>
