<!-- Above a snippet: the few words of it that answer the question. -->
<script lang="ts">
  import type { PassageHit } from '../api/types/PassageHit';
  import { answerIn } from './answer';

  let { passage }: { passage: PassageHit } = $props();

  const answer = $derived(answerIn(passage));
</script>

{#if answer}<p class="answer" dir="auto"><span class="unseen">Answer:</span> {answer}</p>{/if}

<style>
  .answer {
    position: relative;
    padding-left: var(--space-1);
    border-left: 3px solid var(--added);
    color: var(--text);
    font-size: var(--type-reading);
    font-weight: var(--strong);
    line-height: 1.35;
    overflow-wrap: anywhere;
  }
</style>
