<!-- The files whose text was read with a password, and the way to lock them again. -->
<script lang="ts">
  import LockOpenIcon from '@lucide/svelte/icons/lock-open';
  import type { Unlocked } from '../api/types/Unlocked';
  import { problems } from '../state/problems.svelte';
  import { fileName } from '../text/paths';
  import Fold from './Fold.svelte';
  import Section from './Section.svelte';

  let { files, startsOpen }: { files: Unlocked[]; startsOpen: boolean } = $props();
</script>

<Section title="Unlocked">
  <Fold icon={LockOpenIcon} title="Searched by you alone" count={files.length} listed={files.length} {startsOpen}>
    {#snippet actions()}
      {#if files.length > 1}
        <button class="button quiet" onclick={() => problems.lock(files.map(({ file }) => file))}>Lock all</button>
      {/if}
    {/snippet}
    {#each files as { file, path } (file)}
      <li class="row">
        <div class="grow">
          <p class="clip" title={path}><bdi>{fileName(path)}</bdi></p>
          <p class="faint small">Its text is in the library until you lock it again. No other program gets it.</p>
        </div>
        <button class="button" aria-label="Lock again: {fileName(path)}" onclick={() => problems.lock([file])}>
          Lock again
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
