<!-- The long files of which only the start is searched by meaning. -->
<script lang="ts">
  import WholeWordIcon from '@lucide/svelte/icons/whole-word';
  import type { WordsOnly } from '../api/types/WordsOnly';
  import { problems } from '../state/problems.svelte';
  import { count, number } from '../text/format';
  import { fileName } from '../text/paths';
  import Fold from './Fold.svelte';
  import Section from './Section.svelte';

  let { files, total, startsOpen }: { files: WordsOnly[]; total: number; startsOpen: boolean } = $props();
</script>

<Section title="Partly found by words only">
  <Fold icon={WholeWordIcon} title="Long logs, tables and programs" count={total} listed={files.length} {startsOpen}>
    {#snippet actions()}
      {#if files.length > 1}
        <button class="button quiet" onclick={() => problems.embedAll(files.map(({ file }) => file))}>
          Embed {total > files.length ? `these ${number(files.length)}` : 'all'}
        </button>
      {/if}
    {/snippet}
    {#each files as { file, path, passages, total } (file)}
      <li class="row">
        <div class="grow">
          <p class="clip" title={path}><bdi>{fileName(path)}</bdi></p>
          <p class="faint small">
            {number(passages)} of its {count(total, 'passage')} are found by their words, and not by meaning.
          </p>
        </div>
        <button class="button" aria-label="Embed all of it: {fileName(path)}" onclick={() => problems.embedAll([file])}>
          Embed all of it
        </button>
      </li>
    {/each}
  </Fold>
</Section>

<style>
  li {
    padding: var(--space-half) 0;
  }
</style>
