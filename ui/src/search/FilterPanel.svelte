<script lang="ts">
  import type { FacetCount } from '../api/types/FacetCount';
  import type { Filters } from '../api/types/Filters';
  import type { Mode } from '../api/types/Mode';
  import Segments from '../controls/Segments.svelte';
  import { followFacets } from '../state/facets.svelte';
  import { library } from '../state/library.svelte';
  import { navigation } from '../state/navigation.svelte';
  import { search } from '../state/search.svelte';
  import { isComposing } from '../text/keys';
  import { toggledDetail, type DetailKind } from './details';
  import FacetList from './FacetList.svelte';
  import { folderLines, toLines } from './facets';
  import { toggled, toggledFolder } from './filters';
  import FilterField from './FilterField.svelte';

  const MODES: [Mode, string][] = [
    ['hybrid', 'Meaning and words'],
    ['meaning', 'Meaning'],
    ['words', 'Words'],
  ];
  const DAY = '\\d{4}(-(0[1-9]|1[0-2])(-(0[1-9]|[12]\\d|3[01]))?)?';

  const counted = followFacets();
  const facets = $derived(counted.value ?? undefined);
  const filters = $derived(search.filters);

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

{#snippet detail(title: string, kind: DetailKind, counts: FacetCount[] | undefined)}
  <FacetList
    {title}
    lines={counts && toLines(counts)}
    chosen={filters[kind] ?? []}
    ontoggle={(value) => set(toggledDetail(filters, kind, value))}
  />
{/snippet}

<section aria-label="Filter controls" onkeydowncapture={closeOnEscape}>
  <div class="row">
    <Segments label="Match by" options={MODES} value={search.mode} onchange={(mode) => navigation.edit({ mode })} />
    {#if counted.failure}
      <p class="note grow clip failure small" role="alert">{counted.failure.message}</p>
    {:else if facets?.by_words}
      <p class="note grow clip faint small">Counts are of the documents that hold your words</p>
    {/if}
  </div>
  <div class="facets">
    <FacetList
      title="Folder"
      lines={facets && folderLines(facets, library.sourcePaths)}
      chosen={filters.within}
      ontoggle={(path) => set({ within: toggledFolder(filters.within, path) })}
    />
    <FacetList
      title="Type"
      lines={facets && toLines(facets.types, (type) => type.toUpperCase())}
      chosen={filters.types}
      ontoggle={(type) => set({ types: toggled(filters.types, type) })}
    />
    {@render detail('Author', 'author', facets?.authors)}
    {@render detail('Year', 'year', facets?.years)}
    {@render detail('Tag', 'tag', facets?.tags)}
  </div>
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
    <FilterField label="In folder or file" example="Name" onchange={addFolder} />
    <FilterField label="Without" example="Words" onchange={exclude} />
  </div>
</section>

<style>
  section {
    display: grid;
    flex: none;
    grid-template-columns: minmax(0, 1fr);
    gap: var(--space-1);
    max-height: 50%;
    padding: var(--space-1) var(--space-2) var(--space-1h);
    overflow: hidden auto;
    border-bottom: var(--hairline);
    background: var(--ground-side);
  }
  .note {
    text-align: right;
  }
  .facets {
    display: grid;
    grid-template-columns: minmax(0, 5fr) minmax(0, 3fr) minmax(0, 5fr) minmax(0, 3fr) minmax(0, 5fr);
    margin: 0 calc(-1 * var(--space-2));
    border-block: var(--hairline);
  }
  .fields {
    display: grid;
    grid-template-columns: repeat(5, minmax(0, 1fr));
    gap: var(--space-1);
  }
</style>
