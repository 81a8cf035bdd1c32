<!-- An open table, with the selected cell's document beside it. -->
<script lang="ts">
  import { onDestroy, onMount, untrack } from 'svelte';
  import Splitter from '../controls/Splitter.svelte';
  import Reader from '../reader/Reader.svelte';
  import type { CellReview } from '../state/cellReview.svelte';
  import { reader } from '../state/reader.svelte';
  import { search } from '../state/search.svelte';
  import { watch } from '../state/watch.svelte';
  import { matches } from '../text/keys';
  import CellPanel from './CellPanel.svelte';
  import { placeOf, quotationOf } from './cells';
  import Grid from './Grid.svelte';
  import { focusGrid, GRID, runTableKey, tableKeyFor } from './keys';
  import RowFilters from './RowFilters.svelte';
  import TableHead from './TableHead.svelte';
  import TableNotices from './TableNotices.svelte';

  let { review }: { review: CellReview } = $props();

  const { table } = untrack(() => review);
  let width = $state(720);

  onMount(() => {
    search.deselect();
    table.refresh();
  });
  // A hit may have taken the reader over already.
  onDestroy(() => search.selected === null && reader.close());

  watch(
    () =>
      JSON.stringify([
        review.at,
        review.row?.id,
        review.column?.question,
        placeOf(review.shown),
        review.shown && quotationOf(review.shown),
      ]),
    () => (review.at ? review.showInReader() : reader.close()),
  );

  // The selected cell may be filtered away, or removed with its column.
  watch(
    () => table.ids,
    () => review.at && table.indexOf(review.at.row) < 0 && review.select(null),
  );
  watch(
    () => table.value.columns.length,
    () => review.column ?? review.select(null),
  );

  function closeReader(): void {
    review.select(null);
    focusGrid();
  }

  /** The keys work in the document too, where the user selects the words that a cell is to have. */
  function act(event: KeyboardEvent): void {
    const target = event.target instanceof Element ? event.target : null;
    if (event.defaultPrevented || !target?.matches(`#${GRID}, [role=document]`)) return;
    const key = tableKeyFor(event);
    if (key) {
      // A key that is held must not decide a whole column unseen.
      if (!event.repeat) runTableKey(key, review);
    } else if (!matches('Escape', event) || !review.at) return;
    else if (target.id === GRID) closeReader();
    else focusGrid();
    event.preventDefault();
  }
</script>

<!-- Before the window's own shortcuts. -->
<svelte:body onkeydown={act} />

<TableNotices {table} />
<div class="panes">
  <section class={{ reading: review.at }} aria-label="Table" style:width={review.at ? `${width}px` : undefined}>
    <TableHead {review} />
    <RowFilters {table} />
    <Grid {review} />
    {#if review.at}<CellPanel {review} at={review.at} />{/if}
  </section>
  {#if review.at}
    <Splitter name="table-width" label="Width of the table" min={340} max={1600} bind:width />
    <Reader onclose={closeReader} />
  {/if}
</div>

<style>
  .panes {
    display: flex;
    flex: 1;
    min-height: 0;
  }
  section {
    container: table / inline-size;
    display: flex;
    flex: 1;
    flex-direction: column;
    min-width: 0;
  }
  .reading {
    flex: none;
    max-width: max(50%, 100% - 420px);
  }
</style>
