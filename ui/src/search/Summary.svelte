<!-- What the hits amount to, so that a person can also tell that something is absent. -->
<script lang="ts">
  import type { Results } from '../api/types/Results';
  import { navigation } from '../state/navigation.svelte';
  import { search } from '../state/search.svelte';
  import { count, number } from '../text/format';

  let { results }: { results: Results } = $props();

  const headline = $derived.by(() => {
    const { word_matches: matches, results: hits, more } = results;
    if (search.like) return hits.length ? 'Most alike first' : 'No similar documents';
    if (matches === 0)
      return hits.length ? 'No document has these words. Nearest by meaning:' : 'No document has these words';
    if (matches !== null) return `Words in ${count(matches, 'document')}`;
    if (search.mode === 'meaning' && search.query.trim()) return 'Nearest by meaning';
    return `${more ? `${number(hits.length)}+ documents` : count(hits.length, 'document')}, newest first`;
  });
</script>

<div class="summary small">
  <div class="line">
    <p role="status">{headline}</p>
    {#if results.unsearched}
      <button class="unsearched" onclick={() => navigation.go('problems')}>
        {number(results.unsearched)} not searched
      </button>
    {/if}
  </div>
  {#if results.corrected}
    <p class="corrected">Also searched as <strong dir="auto">{results.corrected}</strong></p>
  {:else if results.suggestion}
    {const query = $derived(results.suggestion)}
    <p>
      Did you mean <button class="link" dir="auto" onclick={() => navigation.find(query, search.filters)}>
        <strong>{query}</strong>
      </button>?
    </p>
  {/if}
  {#if results.notice}<p class="notice">{results.notice}</p>{/if}
</div>

<style>
  .summary {
    flex: none;
    padding: var(--space-half) var(--space-2);
    border-bottom: var(--hairline);
    color: var(--text-faint);
    overflow-wrap: anywhere;
  }
  .line {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    justify-content: space-between;
    column-gap: var(--space-1);
    min-height: 24px;
  }
  .unsearched {
    min-height: 24px;
    text-decoration: underline dotted;
    text-underline-offset: 3px;
    cursor: pointer;
  }
  .corrected {
    padding-bottom: var(--space-half);
  }
  .notice {
    padding-bottom: var(--space-half);
    color: var(--warning);
  }
</style>
