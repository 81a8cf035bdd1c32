<script lang="ts">
  import { search } from '../state/search.svelte';
  import { watch } from '../state/watch.svelte';
  import { handleListKey } from './listKeys';
  import HitRow from './HitRow.svelte';
  import { namesAmong } from './names';

  let list: HTMLElement;
  const namesOf = $derived(namesAmong(search.results?.results ?? []));
  /** The first row after the last real match. With no match at all, the line above the list says so. */
  const firstNearest = $derived(search.rows.findLastIndex(({ hit }) => hit.is_match) + 1);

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
  aria-multiselectable="true"
  aria-activedescendant={search.selectedRow?.key}
  onkeydown={handleListKey}
  onscroll={fill}
  onpointermove={() => (search.hovered = true)}
  onpointerleave={() => (search.hovered = false)}
>
  {#each search.rows as row, index (row.key)}
    {#if index > 0 && index === firstNearest}
      <p class="nearest small faint" aria-hidden="true">No more matches. Nearest by meaning:</p>
    {/if}
    <HitRow {row} names={namesOf(row.hit)} />
  {/each}
</div>

<style>
  div {
    position: relative;
    flex: 1;
    min-height: 0;
    overflow: hidden auto;
  }
  .nearest {
    padding: var(--space-1h) var(--space-2) var(--space-half);
    border-top: 2px solid var(--line-strong);
    border-bottom: var(--hairline);
    background: var(--ground-side);
  }
</style>
