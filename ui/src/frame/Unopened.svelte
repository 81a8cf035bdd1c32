<!-- The screen of a library that cannot be opened. -->
<script lang="ts">
  import DatabaseIcon from '@lucide/svelte/icons/database';
  import type { Code } from '../api/types/Code';
  import type { Failure } from '../api/types/Failure';
  import { library } from '../state/library.svelte';

  let { failure }: { failure: Failure } = $props();

  const TITLES: Partial<Record<Code, string>> = {
    'damaged-library': 'This library is damaged',
    'newer-library': 'This library needs a newer Kindred',
    'foreign-file': 'This file is not a Kindred library',
  };
  let rebuilding = $state(false);

  async function rebuild(): Promise<void> {
    rebuilding = true;
    await library.rebuild();
    rebuilding = false;
  }
</script>

<main>
  <DatabaseIcon />
  <h1>{TITLES[failure.code] ?? 'The library cannot be opened'}</h1>
  <p class="selectable" role="alert">{failure.message}</p>
  <div class="row">
    {#if failure.code === 'damaged-library'}
      <button class="button primary" disabled={rebuilding} onclick={rebuild}>
        {rebuilding ? 'Rebuilding…' : 'Rebuild library'}
      </button>
    {/if}
    <button class="button" onclick={() => library.open()}>Open library…</button>
    <button class="button" onclick={() => library.create()}>New library…</button>
  </div>
  {#if failure.code === 'damaged-library'}
    <p class="faint small">
      Rebuilding takes over your quotes, corrections and settings, and reads your sources again. The damaged file is
      kept beside the library until text is next removed. Your documents are not touched.
    </p>
  {/if}
</main>

<style>
  main {
    --icon: 40px;
    --control: 32px;
    display: flex;
    flex-direction: column;
    align-items: center;
    justify-content: center;
    gap: var(--space-2);
    height: 100%;
    padding: var(--space-4);
    color: var(--text-soft);
    text-align: center;
  }
  main > :global(.lucide) {
    color: var(--warning);
    stroke-width: 1.25;
  }
  h1 {
    color: var(--text);
    font-size: var(--type-title);
  }
  p {
    max-width: 480px;
  }
</style>
