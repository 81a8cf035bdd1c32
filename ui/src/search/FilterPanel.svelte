<script lang="ts">
  import type { Filters } from '../api/types/Filters';
  import type { Mode } from '../api/types/Mode';
  import Segments from '../controls/Segments.svelte';
  import Toggles from '../controls/Toggles.svelte';
  import { library } from '../state/library.svelte';
  import { navigation } from '../state/navigation.svelte';
  import { search } from '../state/search.svelte';
  import { watch } from '../state/watch.svelte';
  import { number } from '../text/format';
  import { isComposing } from '../text/keys';
  import { toggled } from './filters';
  import FilterField from './FilterField.svelte';

  const MODES: [Mode, string][] = [
    ['hybrid', 'Meaning and words'],
    ['meaning', 'Meaning'],
    ['words', 'Words'],
  ];
  const DAY = '\\d{4}(-(0[1-9]|1[0-2])(-(0[1-9]|[12]\\d|3[01]))?)?';

  const { types } = library;
  watch(
    () => library.overview?.counts.documents,
    () => types.load(),
  );

  const filters = $derived(search.filters);
  const sourceOptions = $derived(library.sources.map(({ path, name }) => ({ value: path, text: name })));
  const typeOptions = $derived(
    (types.value ?? [])
      .filter(({ file_type }) => file_type)
      .map(({ file_type, count }) => ({ value: file_type, text: file_type.toUpperCase(), detail: number(count) })),
  );

  function set(change: Partial<Filters>): void {
    navigation.edit({ filters: { ...filters, ...change } });
  }

  function addFolder(folder: string | null): void {
    if (folder && !filters.within.includes(folder)) set({ within: [...filters.within, folder] });
  }

  function exclude(words: string | null): void {
    if (words)
      navigation.edit({
        query: [search.query.trim(), ...words.split(/\s+/).map((word) => `-${word}`), ''].join(' ').trimStart(),
      });
  }

  function closeOnEscape(event: KeyboardEvent): void {
    if (event.key !== 'Escape' || isComposing(event)) return;
    navigation.showsFilters = false;
    navigation.toSearchBox();
  }
</script>

<section aria-label="Filter controls" onkeydowncapture={closeOnEscape}>
  <span class="faint">Match</span>
  <Segments label="Match by" options={MODES} value={search.mode} onchange={(mode) => navigation.edit({ mode })} />
  <span class="faint">Source</span>
  <Toggles
    label="Sources"
    options={sourceOptions}
    chosen={filters.within}
    ontoggle={(path) => set({ within: toggled(filters.within, path) })}
  />
  {#if typeOptions.length}
    <span class="faint">Type</span>
    <Toggles
      label="Types"
      options={typeOptions}
      chosen={filters.types}
      ontoggle={(type) => set({ types: toggled(filters.types, type) })}
    />
  {/if}
  <div class="fields">
    <FilterField
      label="Since"
      example="2024-01-31"
      pattern={DAY}
      value={filters.after}
      onchange={(after) => set({ after })}
    />
    <FilterField
      label="Before"
      example="2025"
      pattern={DAY}
      value={filters.before}
      onchange={(before) => set({ before })}
    />
    <FilterField label="Mail from" example="Sender" value={filters.sender} onchange={(sender) => set({ sender })} />
    <FilterField label="In folder" example="Folder name" onchange={addFolder} />
    <FilterField label="Without" example="Words" onchange={exclude} />
  </div>
</section>

<style>
  section {
    display: grid;
    flex: none;
    grid-template-columns: auto minmax(0, 1fr);
    align-items: baseline;
    gap: var(--space-1) var(--space-2);
    max-height: 50%;
    padding: var(--space-1h) var(--space-2) var(--space-2);
    overflow-y: auto;
    border-bottom: var(--hairline);
    background: var(--ground-side);
  }
  .fields {
    display: grid;
    grid-column: 1 / -1;
    grid-template-columns: repeat(5, minmax(0, 176px));
    gap: var(--space-1);
  }
</style>
