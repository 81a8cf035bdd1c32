<script lang="ts">
  import type { About } from '../api/types/About';
  import { library } from '../state/library.svelte';
  import { bytes } from '../text/format';
  import { fileName } from '../text/paths';
  import Entry from './Entry.svelte';
  import Section from './Section.svelte';

  let { about }: { about: About } = $props();

  library.others.load();

  let checking = $state(false);
  let faults: string[] | null = $state.raw(null);

  async function check(): Promise<void> {
    checking = true;
    faults = null;
    faults = await library.check();
    checking = false;
  }
</script>

<Section title="Where the data lives">
  <Entry name="This library, {bytes(about.library_bytes)}" detail={about.library}>
    <button class="button" disabled={checking} onclick={check}>{checking ? 'Checking…' : 'Check'}</button>
    <button class="button" onclick={() => library.backUp()}>Back up…</button>
  </Entry>
  <div role="status">
    {#if faults?.length}
      <ul class="verdict faults selectable">
        {#each faults as fault, index (index)}<li>{fault}</li>{/each}
      </ul>
    {:else if faults}
      <p class="verdict">The library is sound.</p>
    {/if}
  </div>
  <Entry name="Models" detail={about.models_folder} />
  <Entry name="Other libraries" detail="Each has its own sources, model and settings.">
    <button class="button" onclick={() => library.create()}>New library…</button>
    <button class="button" onclick={() => library.open()}>Open library…</button>
  </Entry>
  {#each library.others.value?.recent ?? [] as path (path)}
    <Entry name={fileName(path)} detail={path}>
      <button class="button" aria-label="Open {fileName(path)}" onclick={() => library.open(path)}>Open</button>
    </Entry>
  {/each}
</Section>

<style>
  .verdict {
    padding: var(--space-1) var(--space-1h);
    border-bottom: var(--hairline);
    background: var(--accent-wash);
  }
  .faults {
    background: var(--danger-wash);
  }
</style>
