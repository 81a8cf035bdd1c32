<!-- Chooses a collection, or finds quotes in all of them. -->
<script lang="ts">
  import { nameOf, quotes } from '../state/quotes.svelte';
  import { number } from '../text/format';

  function clear(event: KeyboardEvent): void {
    if (event.key !== 'Escape' || !quotes.query) return;
    event.preventDefault();
    quotes.find('');
  }
</script>

<div class="bar row">
  {#if quotes.collections.length > 1}
    {#each quotes.collections as collection (collection.id)}
      <button
        class="button quiet"
        aria-pressed={collection === quotes.current && !quotes.found.value}
        onclick={() => quotes.choose(collection.id)}
      >
        <bdi class="clip">{nameOf(collection)}</bdi>
        <span class="faint small figures">{number(collection.quotes)}</span>
      </button>
    {/each}
  {/if}
  <input
    class="field"
    aria-label="Find a quote"
    placeholder="Find a quote"
    dir="auto"
    spellcheck="false"
    bind:value={() => quotes.query, (query) => quotes.find(query)}
    onkeydown={clear}
  />
</div>

<style>
  .bar {
    flex-wrap: wrap;
    gap: var(--space-half);
    margin: calc(-1 * var(--space-2)) 0 calc(-1 * var(--space-1));
    padding-bottom: var(--space-1h);
    border-bottom: var(--hairline);
  }
  .button {
    max-width: 224px;
  }
  .button.quiet[aria-pressed='true'] {
    background: var(--accent-wash);
    color: var(--accent);
  }
  .field {
    flex: 1 1 144px;
    max-width: var(--find-width, 240px);
  }
  .button + .field {
    margin-left: auto;
  }
</style>
