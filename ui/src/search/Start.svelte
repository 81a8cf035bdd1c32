<!-- The search page before there is a query. -->
<script lang="ts">
  import ClockIcon from '@lucide/svelte/icons/clock';
  import StarIcon from '@lucide/svelte/icons/star';
  import FoundSources from '../frame/FoundSources.svelte';
  import { collection } from '../state/collection.svelte';
  import { library } from '../state/library.svelte';
  import { count } from '../text/format';
  import KeptSearches from './KeptSearches.svelte';
  import NewestDocuments from './NewestDocuments.svelte';

  const MOST_RECENT = 6;
  const SYNTAX = [
    ['"two words"', 'This exact phrase'],
    ['this AND that', 'Both, anywhere in a document'],
    ['this OR that', 'Either of them'],
    ['start*', 'Any ending'],
    ['-word -type:eml', 'Without this word, or these files'],
    ['type:pdf in:folder after:2024', 'Only these files'],
    ['author:name year:2020 tag:name', 'Only with these details'],
  ];

  const kept = $derived(collection.searches.value ?? []);
  const documents = $derived(library.overview?.counts.documents ?? 0);
</script>

<!-- It scrolls in a small window, and may hold nothing else to take the focus. -->
<!-- svelte-ignore a11y_no_noninteractive_tabindex -->
<section class="start" aria-label="Ways to search" tabindex="0">
  <div class="column">
    <div>
      <h3 class="title">{documents ? `Search ${count(documents, 'document')}` : 'Nothing to search yet'}</h3>
      <p class="faint">
        {documents
          ? 'Ask a question, describe what you remember, or type the exact words.'
          : 'Documents can be searched as soon as they are read.'}
      </p>
    </div>
    <KeptSearches title="Saved" icon={StarIcon} searches={kept.filter(({ saved }) => saved)} />
    <KeptSearches title="Recent" icon={ClockIcon} searches={kept.filter(({ saved }) => !saved).slice(0, MOST_RECENT)} />
    <NewestDocuments />
    <details>
      <summary class="caption">To be exact</summary>
      <dl>
        {#each SYNTAX as [example, meaning] (example)}
          <div class="row">
            <dt class="grow"><code>{example}</code></dt>
            <dd class="faint">{meaning}</dd>
          </div>
        {/each}
      </dl>
    </details>
    <FoundSources />
  </div>
</section>

<style>
  .start {
    flex: 1;
    min-height: 0;
    padding: var(--space-6) var(--space-4);
    overflow-y: auto;
  }
  .column {
    display: flex;
    flex-direction: column;
    gap: var(--space-3);
    max-width: 560px;
    margin: 0 auto;
  }
  .title {
    font-size: var(--type-title);
  }
  summary {
    width: fit-content;
    line-height: 24px;
    cursor: pointer;
  }
  dl {
    margin-top: var(--space-half);
  }
  dl > div {
    height: var(--space-4);
    border-bottom: var(--hairline);
    color: var(--text-soft);
  }
</style>
