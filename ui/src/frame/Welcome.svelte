<!-- The screen of an empty library. -->
<script lang="ts">
  import { drag } from '../state/drag.svelte';
  import { library } from '../state/library.svelte';
  import { navigation } from '../state/navigation.svelte';
  import { quotes } from '../state/quotes.svelte';
  import FoundSources from './FoundSources.svelte';
  import Logo from './Logo.svelte';
</script>

<main>
  <div class={['target', { over: drag.overWindow }]}>
    <Logo size={96} />
    <h1>Drop files or folders here</h1>
    <p class="faint">Kindred finds the passage you mean, and nothing leaves this computer.</p>
    <div class="row">
      <button class="button primary" onclick={() => library.add('folders')}>Choose a folder…</button>
      <button class="button" onclick={() => library.add('files')}>Choose files…</button>
    </div>
    <div class="found"><FoundSources /></div>
  </div>
  <div class="others row small">
    <button class="button quiet" onclick={() => library.open()}>Open a library…</button>
    {#if quotes.all.value?.length}
      <button class="button quiet" onclick={() => navigation.go('collection')}>Your quotes</button>
    {/if}
    <button class="button quiet" aria-label="Models" onclick={() => navigation.go('models')}>Models</button>
    <button class="button quiet" aria-label="Settings" onclick={() => navigation.go('settings')}>Settings</button>
  </div>
</main>

<style>
  main {
    display: flex;
    flex-direction: column;
    height: 100%;
    padding: var(--space-3) var(--space-3) 0;
  }
  .target {
    --control: 36px;
    display: flex;
    flex: 1;
    flex-direction: column;
    align-items: center;
    justify-content: center;
    border: 1.5px dashed var(--line-strong);
    border-radius: var(--space-2);
    background: var(--ground-side);
  }
  .over {
    border-color: var(--accent);
    background: var(--accent-wash);
  }
  h1 {
    margin-top: var(--space-2);
    font-size: var(--type-display);
  }
  p {
    margin: var(--space-half) 0 var(--space-4);
    font-size: var(--type-reading);
  }
  .target .button {
    padding: 0 var(--space-2);
  }
  /* It has no height, so that nothing moves when an offer comes. */
  .found {
    max-width: 80%;
    height: 0;
    translate: var(--space-1) var(--space-3);
  }
  .others {
    justify-content: center;
    height: var(--bar);
  }
</style>
