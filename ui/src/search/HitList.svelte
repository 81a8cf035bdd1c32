<script lang="ts">
  import { search } from '../state/search.svelte';
  import { watch } from '../state/watch.svelte';
  import { handleListKey } from './listKeys';
  import HitRow from './HitRow.svelte';

  let list: HTMLElement;

  /** Asks for more while less than a pane's height of hits is left below. */
  function fill(): void {
    if (list.scrollHeight - list.scrollTop < 2 * list.clientHeight) search.more();
  }

  function showSelected(): void {
    list.querySelector('[aria-selected=true]')?.scrollIntoView({ block: 'nearest' });
  }

  watch(
    () => search.answers,
    () => {
      list.scrollTop = 0;
      showSelected();
    },
  );
  watch(() => search.selected, showSelected);
  // A list too short to scroll would never ask for the rest.
  watch(
    () => search.rows.length,
    () => list.scrollHeight <= list.clientHeight && search.more(),
  );
</script>

<div
  bind:this={list}
  id="hits"
  role="listbox"
  tabindex="0"
  aria-label="Hits"
  aria-activedescendant={search.selectedRow?.key}
  onkeydown={handleListKey}
  onscroll={fill}
  onpointermove={() => (search.hovered = true)}
  onpointerleave={() => (search.hovered = false)}
>
  {#each search.rows as row (row.key)}
    <HitRow {row} />
  {/each}
</div>

<style>
  div {
    position: relative;
    flex: 1;
    min-height: 0;
    overflow: hidden auto;
  }
</style>
