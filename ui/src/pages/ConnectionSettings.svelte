<script lang="ts">
  import Switch from '../controls/Switch.svelte';
  import { settings } from '../state/settings.svelte';
  import Entry from './Entry.svelte';
  import Section from './Section.svelte';

  let { serve }: { serve: boolean } = $props();

  const { connections } = settings;
</script>

<Section title="Other programs">
  <Entry
    name="Local server"
    detail="While Kindred is open, programs on this computer that have the key can search this library and use its model, through an API like OpenAI’s."
  >
    <Switch label="Local server" on={serve} onclick={() => settings.serve(!serve)} />
  </Entry>
  {#if connections.failure}
    <Entry name="The connections cannot be shown" detail={connections.failure.message} />
  {:else if connections.value}
    {const { address, key, mcp_configuration: configuration } = $derived(connections.value)}
    {#if address && key}
      <Entry name="Address" detail={address}>
        <button class="button" onclick={() => settings.copy(address, 'Address')}>Copy address</button>
        <button class="button" onclick={() => settings.copy(key, 'Key')}>Copy key</button>
      </Entry>
    {/if}
    <Entry
      name="Assistants (MCP)"
      detail="Paste the configuration into an assistant’s settings, and it can search and read this library, but for unlocked files and sources that never leave this computer. An assistant may upload what it reads."
    >
      <button class="button" onclick={() => settings.copy(configuration, 'Configuration')}>Copy configuration</button>
    </Entry>
  {/if}
</Section>
