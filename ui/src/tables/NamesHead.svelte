<!-- Above the documents' names. -->
<script lang="ts">
  import ListFilterIcon from '@lucide/svelte/icons/list-filter';
  import IconButton from '../controls/IconButton.svelte';
  import type { OpenTable } from '../state/openTable.svelte';
  import { count, number } from '../text/format';

  let { table }: { table: OpenTable } = $props();

  const { ids, status, order } = $derived(table);
  const label = $derived.by(() => {
    if (!ids || !status) return 'Documents';
    return order.filters.length ? `${number(ids.length)} of ${number(status.total)}` : count(ids.length, 'document');
  });
</script>

<div class="names row" role="columnheader" aria-colindex={1}>
  <span class="grow clip faint small figures">{label}</span>
  <span class="filter">
    <IconButton icon={ListFilterIcon} label="Filter by name" onclick={() => table.filter(null, {})} />
  </span>
</div>

<style>
  .names {
    --icon: 14px;
    position: sticky;
    z-index: 1;
    left: 0;
    flex: none;
    gap: 0;
    width: var(--names);
    padding: 0 var(--space-half) 0 var(--space-2);
    border-right: 1px solid var(--line-strong);
    background: var(--ground-side);
  }
  @container table (width < 560px) {
    .filter {
      display: none;
    }
  }
</style>
