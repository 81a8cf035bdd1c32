<!-- It is mounted before Rust has answered anything, so that the search box takes the very first key. -->
<script lang="ts">
  import CollectionPage from '../collection/CollectionPage.svelte';
  import ComparePage from '../compare/ComparePage.svelte';
  import SideDialog from '../compare/SideDialog.svelte';
  import Splitter from '../controls/Splitter.svelte';
  import DuplicatesPage from '../duplicates/DuplicatesPage.svelte';
  import MapPage from '../map/MapPage.svelte';
  import AboutPage from '../pages/AboutPage.svelte';
  import ModelsPage from '../pages/ModelsPage.svelte';
  import ProblemsPage from '../pages/ProblemsPage.svelte';
  import SettingsPage from '../pages/SettingsPage.svelte';
  import ListOverlays from '../search/ListOverlays.svelte';
  import SearchBar from '../search/SearchBar.svelte';
  import SearchPage from '../search/SearchPage.svelte';
  import { comparing } from '../state/comparing.svelte';
  import { layout } from '../state/layout.svelte';
  import { library } from '../state/library.svelte';
  import { navigation } from '../state/navigation.svelte';
  import TablesPage from '../tables/TablesPage.svelte';
  import LibraryWarning from './LibraryWarning.svelte';
  import Sidebar from './Sidebar.svelte';
  import StatusBar from './StatusBar.svelte';

  const { overview } = $derived(library);

  const PAGES = {
    search: SearchPage,
    tables: TablesPage,
    map: MapPage,
    duplicates: DuplicatesPage,
    compare: ComparePage,
    collection: CollectionPage,
    problems: ProblemsPage,
    models: ModelsPage,
    settings: SettingsPage,
    about: AboutPage,
  };
  const Page = $derived(PAGES[navigation.page]);
  let width = $state(216);
</script>

<div class="frame">
  <div class="body">
    <nav aria-label="Kindred">
      <div class={['side', { folded: layout.folded }]} style:width={layout.folded ? undefined : `${width}px`}>
        {#if overview}{#key library.path}<Sidebar {overview} />{/key}{/if}
      </div>
      {#if !layout.folded}<Splitter
          name="sidebar-width"
          label="Width of the sidebar"
          min={168}
          max={360}
          bind:width
        />{/if}
    </nav>
    <main>
      {#if !library.empty}<SearchBar />{/if}
      <LibraryWarning />
      <Page />
      <ListOverlays />
    </main>
  </div>
  {#if overview}<StatusBar {overview} />{/if}
</div>
{#if comparing.choice}<SideDialog choice={comparing.choice} />{/if}

<style>
  .frame,
  main,
  .side {
    display: flex;
    flex-direction: column;
  }
  .frame {
    height: 100%;
  }
  .body {
    display: flex;
    flex: 1;
    min-height: 0;
  }
  nav {
    display: flex;
    flex: none;
  }
  .side {
    max-width: 22vw;
    background: var(--ground-side);
  }
  .folded {
    box-sizing: content-box;
    width: var(--bar);
    border-right: var(--hairline);
  }
  main {
    position: relative;
    flex: 1;
    min-width: 0;
  }
</style>
