<script lang="ts">
  import Trash2Icon from '@lucide/svelte/icons/trash-2';
  import type { Remote } from '../api/types/Remote';
  import type { RemoteState } from '../api/types/RemoteState';
  import IconButton from '../controls/IconButton.svelte';
  import { removeServer } from '../state/servers';
  import { count, number } from '../text/format';

  const STATES: Record<RemoteState, string> = {
    ready: 'Ready',
    busy: 'Busy',
    unreachable: 'Unreachable',
    failing: 'Failing',
    'no-key': 'No key',
    'other-model': 'Other model',
    off: 'Off',
  };

  let { server, onremoved }: { server: Remote; onremoved: () => void } = $props();

  const rate = $derived(server.passages_a_second);
  const facts = $derived(
    [
      STATES[server.state],
      rate && `${count(server.passages, 'passage')} at ${number(rate < 10 ? rate : Math.round(rate))} a second`,
      server.model,
      server.key_env ? `key from ${server.key_env}` : server.key_in_keychain && 'key in the keychain',
    ].filter(Boolean),
  );

  function remove(): void {
    void removeServer(server.url);
    onremoved();
  }
</script>

<li class="row">
  <div class="grow">
    <p class="clip selectable" title={server.url}><strong>{server.url}</strong></p>
    <p class="facts">{facts.join(' · ')}</p>
    {#each [server.message, server.warning].filter(Boolean) as note (note)}<p class="note small">{note}</p>{/each}
    {#if server.embedded_here.length}<p class="faint small">Embedded here: {server.embedded_here.join(', ')}.</p>{/if}
  </div>
  <IconButton icon={Trash2Icon} label="Remove {server.url}" onclick={remove} />
</li>

<style>
  li {
    padding: var(--space-1h) 0;
    border-bottom: var(--hairline);
  }
  .facts {
    color: var(--text-soft);
    overflow-wrap: anywhere;
  }
  .note {
    color: var(--warning);
  }
</style>
