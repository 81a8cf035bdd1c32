<script lang="ts">
  import { tables } from '../state/tables.svelte';
  import TableList from './TableList.svelte';
  import TableView from './TableView.svelte';
</script>

{#each tables.review ? [tables.review] : [] as review (review)}
  <TableView {review} />
{:else}
  <TableList />
{/each}
