<!-- The field that takes the query, the keys for its hits, and a dropped file. -->
<script lang="ts">
  import ScanSearchIcon from '@lucide/svelte/icons/scan-search';
  import SearchIcon from '@lucide/svelte/icons/search';
  import XIcon from '@lucide/svelte/icons/x';
  import IconButton from '../controls/IconButton.svelte';
  import Keys from '../controls/Keys.svelte';
  import { browsing } from '../state/browsing.svelte';
  import { completions } from '../state/completion.svelte';
  import { drag, markQueryZone } from '../state/drag.svelte';
  import { navigation } from '../state/navigation.svelte';
  import { picks } from '../state/picks.svelte';
  import { search } from '../state/search.svelte';
  import { watch } from '../state/watch.svelte';
  import { isComposing } from '../text/keys';
  import { fileName } from '../text/paths';
  import { NO_FILTERS } from './filters';
  import { handleListKey } from './listKeys';

  let box: HTMLInputElement;
  let composing = false;
  const searching = $derived(navigation.showsHits);
  const placeholder = $derived.by(() => {
    if (searching && search.folder) return `Search in ${fileName(search.folder)}`;
    return navigation.page === 'map' ? 'Search, and see the hits on the map' : 'Search by meaning or by exact words';
  });

  watch(
    () => navigation.boxCalls,
    () => {
      box.focus();
      box.select();
    },
  );

  // Writing to the box while an input method composes would cancel the composition.
  watch(
    () => search.query,
    (query) => {
      if (composing || box.value === query) return;
      box.value = query;
      const { caret = query.length } = completions;
      if (document.activeElement === box && caret < query.length) box.setSelectionRange(caret, caret);
    },
  );

  /** What an input method has not committed is no query yet. */
  function typed(): void {
    if (composing || box.value === search.query) return;
    navigation.edit({ query: box.value });
    completions.typed(box.value, box.selectionEnd ?? box.value.length);
  }

  function clear(): void {
    navigation.edit(search.query ? { query: '' } : { filters: NO_FILTERS, like: null });
    box.focus();
  }

  function pressed(event: KeyboardEvent): void {
    if (isComposing(event)) return;
    if (event.key === 'Enter') completions.hide();
    // With Shift, WebKitGTK knows Tab only by its place.
    if (event.key === 'Tab' || event.code === 'Tab') {
      if (!event.ctrlKey && completions.step(event.shiftKey ? -1 : 1)) event.preventDefault();
    } else if (event.key === 'Escape') {
      event.preventDefault();
      if (!searching) navigation.go('search');
      else if (completions.offers.length) completions.hide();
      else if (picks.count) picks.clear();
      else if (navigation.showsFilters) navigation.showsFilters = false;
      else if (search.active) clear();
    } else if (searching) handleListKey(event);
    else if (event.key === 'Enter' || event.key === 'ArrowDown') navigation.go('search');
  }
</script>

<div class="box row grow" {@attach markQueryZone}>
  <SearchIcon />
  <input
    bind:this={box}
    type="search"
    class="grow"
    dir="auto"
    aria-label="Search your documents"
    {placeholder}
    aria-controls={searching && (search.folder ? browsing.ids : search.rows)?.length ? 'hits' : undefined}
    aria-activedescendant={searching ? (search.folder ? browsing.selected : search.selectedRow?.key) : undefined}
    autocomplete="off"
    autocapitalize="off"
    spellcheck="false"
    oninput={typed}
    onkeydown={pressed}
    oncompositionstart={() => (composing = true)}
    oncompositionend={() => {
      composing = false;
      typed();
    }}
  />
  {#if search.query}
    <IconButton icon={XIcon} label="Clear the search" onclick={clear} />
  {:else}
    <span class="hint row" aria-hidden="true"><Keys combination="Mod+K" /></span>
  {/if}
  {#if drag.overWindow}
    <p class={['target row', { over: drag.overBox }]}>
      <ScanSearchIcon /><span class="clip">Drop here to find similar documents, without adding it</span>
    </p>
  {/if}
</div>

<style>
  .box {
    position: relative;
    height: 34px;
    padding: 0 2px 0 10px;
    border: 1px solid var(--line-strong);
    border-radius: 8px;
    background: var(--ground-side);
    color: var(--text-faint);
  }
  .box:has(input:focus) {
    border-color: var(--accent);
    background: var(--ground);
  }
  input {
    height: 100%;
    padding: 0;
    border: 0;
    outline: 0;
    appearance: none;
    background: none;
    color: var(--text);
    font-size: var(--type-reading);
  }
  input::-webkit-search-cancel-button,
  input::-webkit-search-decoration {
    display: none;
  }
  .target {
    position: absolute;
    inset: -1px;
    padding: 0 10px;
    border: 1.5px dashed var(--accent);
    border-radius: inherit;
    background: var(--ground);
    color: var(--accent);
  }
  .over {
    border-color: transparent;
    background: var(--accent-fill);
    color: var(--on-accent);
  }
  .hint {
    padding-right: var(--space-half);
  }
</style>
