<!-- The embedding servers that share the indexing. -->
<script lang="ts">
  import { library } from '../state/library.svelte';
  import { addLocalOnlyFolders } from '../state/servers';
  import Entry from './Entry.svelte';
  import Section from './Section.svelte';
  import ServerDialog from './ServerDialog.svelte';
  import ServerRow from './ServerRow.svelte';

  let adding = $state(false);
  let addButton: HTMLButtonElement | undefined = $state();
  const servers = $derived(library.overview?.remotes ?? []);
  const kept = $derived(library.sources.filter((source) => source.local_only).map((source) => source.name));
</script>

<Section title="Servers">
  {#if servers.length}
    <ul aria-label="Servers">
      {#each servers as server (server.url)}<ServerRow {server} onremoved={() => addButton?.focus()} />{/each}
    </ul>
  {/if}
  <Entry
    name="Index on other machines"
    detail={servers.length
      ? 'The text of passages is sent to the servers above. Searches stay on this computer.'
      : 'A workstation with llama-server, Ollama or the like can share the work. Until you add one, no text leaves this computer.'}
  >
    <button class="button" bind:this={addButton} onclick={() => (adding = true)}>Add a server…</button>
  </Entry>
  {#if servers.length || kept.length}
    <Entry
      name="Never leaves this computer"
      detail={kept.join(', ') || 'No source yet. Mark one under its options in the sidebar, or add a folder here.'}
    >
      <button class="button" onclick={addLocalOnlyFolders}>Add such a folder…</button>
    </Entry>
  {/if}
</Section>
{#if adding}<ServerDialog onclose={() => (adding = false)} />{/if}
