<!-- A strip for each column by which the rows are filtered. -->
<script lang="ts">
  import ListFilterIcon from '@lucide/svelte/icons/list-filter';
  import XIcon from '@lucide/svelte/icons/x';
  import type { RowFilter } from '../api/types/RowFilter';
  import IconButton from '../controls/IconButton.svelte';
  import Segments from '../controls/Segments.svelte';
  import type { OpenTable } from '../state/openTable.svelte';
  import { matches } from '../text/keys';
  import { focusGrid } from './keys';

  let { table }: { table: OpenTable } = $props();

  const KINDS: Record<string, Pick<RowFilter, 'states' | 'unsure'>> = {
    All: { states: [], unsure: false },
    Found: { states: ['suggested', 'confirmed'], unsure: false },
    Missing: { states: ['not-found', 'absent'], unsure: false },
    Unsure: { states: [], unsure: true },
    Confirmed: { states: ['confirmed'], unsure: false },
  };
  const OPTIONS = Object.keys(KINDS).map((kind): [string, string] => [kind, kind]);

  function kindOf({ states, unsure }: RowFilter): string {
    const found = Object.entries(KINDS).find(([, kind]) => kind.unsure === unsure && `${kind.states}` === `${states}`);
    return found?.[0] ?? 'All';
  }

  function remove(column: number | null): void {
    table.unfilter(column);
    focusGrid();
  }

  function leave(event: KeyboardEvent, column: number | null): void {
    if (matches('Escape', event)) remove(column);
    else if (matches('Enter', event) || matches('ArrowDown', event)) focusGrid();
    else return;
    event.preventDefault();
  }
</script>

{#each table.order.filters as filter (filter.column)}
  {const { column } = $derived(filter)}
  {const name = $derived(table.value.columns.find(({ id }) => id === column)?.question ?? 'Document')}
  <div class="filter row small" role="group" aria-label="Filter: {name}">
    <span class="name row"><ListFilterIcon /><bdi class="clip" title={name}>{name}</bdi></span>
    {#if column !== null}
      <Segments
        label="Cells"
        options={OPTIONS}
        value={kindOf(filter)}
        onchange={(kind) => table.filter(column, KINDS[kind] ?? {})}
      />
    {/if}
    <span class="words row">
      <input
        class="field grow"
        aria-label="Containing"
        placeholder="Containing…"
        dir="auto"
        spellcheck="false"
        bind:value={() => filter.text, (text) => table.filter(column, { text })}
        onkeydown={(event) => leave(event, column)}
        {@attach (field) => field.focus()}
      />
      <IconButton icon={XIcon} label="Remove the filter" onclick={() => remove(column)} />
    </span>
  </div>
{/each}

<style>
  .filter {
    flex: none;
    flex-wrap: wrap;
    gap: var(--space-half) var(--space-1);
    padding: var(--space-1) var(--space-1) var(--space-1) var(--space-2);
    border-bottom: var(--hairline);
  }
  .name {
    flex: 3 1 96px;
    color: var(--text-soft);
  }
  .name > :global(.lucide) {
    color: var(--accent);
  }
  .words {
    flex: 1 1 136px;
    gap: var(--space-half);
  }
  .field {
    width: 0;
  }
</style>
