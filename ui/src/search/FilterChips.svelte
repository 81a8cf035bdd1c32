<script lang="ts">
  import XIcon from '@lucide/svelte/icons/x';
  import { navigation } from '../state/navigation.svelte';
  import { search } from '../state/search.svelte';
  import { chips, NO_FILTERS } from './filters';
  import type { Question } from './question';

  const all = $derived([
    ...(search.like ? [{ kind: 'Like', value: search.like.name, change: { like: null } }] : []),
    ...search.marks.map((own) => ({
      kind: own.side === 'like' ? 'More like' : 'Not',
      value: own.title,
      change: { marks: search.marks.filter((other) => other !== own) },
    })),
    ...chips(search.filters).map(({ kind, value, without }) => ({ kind, value, change: { filters: without } })),
    ...(search.mode === 'hybrid' || search.like
      ? []
      : [{ kind: 'By', value: `${search.mode} only`, change: { mode: 'hybrid' as const } }]),
  ]);

  function remove(change: Partial<Question>): void {
    navigation.edit(change);
    navigation.toSearchBox();
  }
</script>

{#if all.length}
  <div class="chips row small" role="group" aria-label="Filters in use">
    {#each all as { kind, value, change }, index (index)}
      <button class="chip row" aria-label="Remove filter: {kind} {value}" onclick={() => remove(change)}>
        {kind} <strong class="clip" dir="auto">{value}</strong><XIcon />
      </button>
    {/each}
    {#if all.length > (search.like ? 2 : 1)}
      <button class="link" onclick={() => remove({ filters: NO_FILTERS, mode: 'hybrid', marks: [] })}>
        Clear filters
      </button>
    {/if}
  </div>
{/if}

<style>
  .chips {
    flex: none;
    flex-wrap: wrap;
    padding: var(--space-1) var(--space-2);
    border-bottom: var(--hairline);
  }
  .chip {
    --icon: 12px;
    gap: var(--space-half);
    max-width: 280px;
    height: 24px;
    padding: 0 var(--space-1) 0 10px;
    border-radius: 12px;
    background: var(--accent-wash);
    color: var(--accent);
  }
  .chip:hover {
    box-shadow: inset 0 0 0 1px var(--accent);
  }
</style>
