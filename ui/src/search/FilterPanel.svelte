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
    ['meaning', 'Meaning'],
    ['words', 'Words'],
    ['hybrid', 'Both'],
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
  <div class="facets" title={facets?.by_words ? 'Counts are of the documents that hold your words' : undefined}>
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
  <div class="fields row small">
    <FilterField
      label="Since"
      hint="YYYY-MM-DD"
      pattern={DAY}
      value={filters.after}
      onchange={(after) => set({ after })}
    />
    <FilterField
      label="Before"
      hint="YYYY-MM-DD"
      pattern={DAY}
      value={filters.before}
      onchange={(before) => set({ before })}
    />
    <FilterField label="Mail from" hint="Sender" value={filters.sender} onchange={(sender) => set({ sender })} />
    <FilterField label="Folder or file" hint="Its name" onchange={addFolder} />
    <FilterField label="Without" hint="Words" onchange={exclude} />
    <Segments label="Match by" options={MODES} value={search.mode} onchange={(mode) => navigation.edit({ mode })} />
  </div>
  {#if counted.failure}<p class="failure small" role="alert">{counted.failure.message}</p>{/if}
</section>

<style>
  section {
    flex: none;
    border-bottom: var(--hairline);
    background: var(--ground-side);
  }
  .facets {
    display: grid;
    grid-template-columns: minmax(0, 5fr) minmax(0, 3fr) minmax(0, 5fr) minmax(0, 3fr) minmax(0, 5fr);
    border-bottom: var(--hairline);
  }
  .fields,
  .failure {
    padding: 6px var(--space-2);
  }
</style>
