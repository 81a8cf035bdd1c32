<!-- The library's newest documents, so that the user sees their own as soon as any is read. -->
<script lang="ts">
  import type { Hit } from '../api/types/Hit';
  import TypeIcon from '../controls/TypeIcon.svelte';
  import { library } from '../state/library.svelte';
  import { navigation } from '../state/navigation.svelte';
  import { NEWEST_SHOWN, newestDocuments } from '../state/newest';
  import { RECHECK_MS, search } from '../state/search.svelte';
  import { watch, watchCalmly } from '../state/watch.svelte';
  import { documentDate } from '../text/format';
  import { fileName } from '../text/paths';
  import { written } from './details';
  import { NO_FILTERS } from './filters';
  import { namesAmong } from './names';
  import { hitKey } from './rows';

  const newest = newestDocuments();
  const hits = $derived(newest.value?.results ?? []);
  const namesOf = $derived(namesAmong(hits));
  let hovered = false;

  watch(
    () => `${library.path} ${library.sources.length} ${library.overview?.counts.documents === 0}`,
    () => newest.load(),
  );
  watchCalmly(
    () => library.revision,
    RECHECK_MS,
    () => (hovered && hits.length === NEWEST_SHOWN) || newest.load(),
  );

  /** The filter is written into the box, so that the next query replaces it. */
  function read(hit: Hit): void {
    navigation.find(written('in', fileName(hit.path)), NO_FILTERS);
    search.selected = hitKey(hit);
  }
</script>

{#if hits.length}
  <div>
    <h3 class="caption">Newest</h3>
    <ul aria-label="Newest documents" onpointermove={() => (hovered = true)} onpointerleave={() => (hovered = false)}>
      {#each hits as hit (hitKey(hit))}
        <li>
          <button class="row faint" title={hit.path} onclick={() => read(hit)}>
            <TypeIcon type={hit.file_type} />
            <span class="name grow clip" dir="auto">{namesOf(hit).lead}</span>
            <span class="small figures">{documentDate(hit)}</span>
          </button>
        </li>
      {/each}
    </ul>
  </div>
{/if}

<style>
  ul {
    margin: var(--space-half) calc(-1 * var(--space-1)) 0;
  }
  button {
    --icon: 14px;
    width: 100%;
    height: var(--space-4);
    padding: 0 var(--space-1);
  }
  button:hover {
    background: var(--ground-hover);
  }
  .name {
    color: var(--text);
  }
</style>
