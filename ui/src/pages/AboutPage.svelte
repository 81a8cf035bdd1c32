<script lang="ts">
  import Logo from '../frame/Logo.svelte';
  import { library } from '../state/library.svelte';
  import Entry from './Entry.svelte';
  import Page from './Page.svelte';
  import Section from './Section.svelte';

  const { about } = library;
  about.load();
</script>

<Page title="About" failure={about.failure}>
  {#if about.value}
    {const { version, diagnostics } = $derived(about.value)}
    <div class="row name">
      <Logo size={72} />
      <div>
        <strong>Kindred {version}</strong>
        <p>Finds the passage you mean. The network is used only to download a model that you ask for.</p>
        <p class="faint small">Free software, under the MIT or the Apache-2.0 licence.</p>
      </div>
    </div>
    <Section title="Diagnostics">
      <Entry name="For a bug report" detail="They hold no text or name of any document.">
        <button class="button" onclick={() => library.copyDiagnostics()}> Copy diagnostics </button>
      </Entry>
      <pre class="selectable">{diagnostics}</pre>
    </Section>
  {/if}
</Page>

<style>
  .name {
    gap: var(--space-2);
  }
  strong {
    font-size: var(--type-reading);
  }
  pre {
    padding: var(--space-2);
    background: var(--ground-side);
    color: var(--text-soft);
    white-space: pre-wrap;
  }
</style>
