<!-- What the hits amount to, so that a person can also tell that something is absent. -->
<script lang="ts">
  import CalendarArrowDownIcon from '@lucide/svelte/icons/calendar-arrow-down';
  import type { Results } from '../api/types/Results';
  import { navigation } from '../state/navigation.svelte';
  import { search } from '../state/search.svelte';
  import { count, number } from '../text/format';
  import CompactButton from './CompactButton.svelte';

  let { results }: { results: Results } = $props();

  const headline = $derived.by(() => {
    const { word_matches: matches, results: hits, listed } = results;
    const byDate = search.sort === 'date';
    if (search.like)
      return hits.length ? (byDate ? 'The most alike, newest first' : 'Most alike first') : 'No similar documents';
    if (matches === 0)
      return hits.length ? 'No document has these words. Nearest by meaning:' : 'No document has these words';
    if (matches !== null) return `Words in ${count(matches, 'document')}`;
    if (listed === undefined) return hits.length ? 'Nearest by meaning' : 'No documents';
    return `${count(listed, 'document')}, newest first`;
  });
</script>

<div class="summary small">
  <div class="line">
    <p role="status" class="headline">{headline}</p>
    {#if results.unsearched}
      <button class="unsearched" onclick={() => navigation.go('problems')}>
        {number(results.unsearched)} not searched
      </button>
    {/if}
    {#if results.results.length > 1 || search.sort === 'date'}
      <button
        class="sort row"
        aria-label="By date"
        aria-pressed={search.sort === 'date'}
        title="Newest first, by the documents’ own dates"
        onclick={() => navigation.toggleSort()}
      >
        <CalendarArrowDownIcon />By date
      </button>
    {/if}
    {#if results.results.length}<CompactButton />{/if}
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
    padding: var(--space-half) var(--space-1) var(--space-half) var(--space-2);
    border-bottom: var(--hairline);
    color: var(--text-faint);
    overflow-wrap: anywhere;
  }
  .line {
    --control: 24px;
    --icon: 14px;
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    column-gap: var(--space-1);
    min-height: 24px;
  }
  .headline {
    margin-right: auto;
  }
  .sort {
    --icon: 14px;
    gap: var(--space-half);
    height: 24px;
    margin-right: -6px;
    padding: 0 6px;
  }
  .sort:hover {
    background: var(--ground-pressed);
    color: var(--text);
  }
  .sort[aria-pressed='true'] {
    background: var(--accent-wash);
    color: var(--accent);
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
