<!-- Says what a server gets, and adds one that passes the probes. -->
<script lang="ts">
  import Dialog from '../controls/Dialog.svelte';
  import Segments from '../controls/Segments.svelte';
  import Switch from '../controls/Switch.svelte';
  import { library } from '../state/library.svelte';
  import { addServer, plainHttpWarning } from '../state/servers';
  import { watch } from '../state/watch.svelte';

  type KeyPlace = 'none' | 'keychain' | 'variable';
  const KEY_PLACES: [KeyPlace, string][] = [
    ['none', 'No key'],
    ['keychain', 'Keychain'],
    ['variable', 'Variable'],
  ];

  let { onclose }: { onclose: () => void } = $props();

  let url = $state('');
  let name = $state('');
  let place: KeyPlace = $state('none');
  let key = $state('');
  let variable = $state('');
  let insists = $state(false);
  let warning: string | null = $state(null);
  let failure: string | null = $state(null);
  let busy = $state(false);
  const model = $derived(library.overview?.model.switching_to ?? library.overview?.model.name);

  watch(
    () => url,
    () => {
      insists = false;
      void warnOf(url);
    },
  );

  async function warnOf(typed: string): Promise<void> {
    const answer = await plainHttpWarning(typed);
    if (typed === url) warning = answer;
  }

  async function add(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    if (busy) return;
    busy = true;
    failure = null;
    const refusal = await addServer({
      url,
      model: name.trim() || null,
      key: place === 'keychain' ? key : null,
      key_env: place === 'variable' ? variable : null,
      allow_plain_http: insists,
    });
    busy = false;
    failure = refusal?.message ?? null;
    if (!refusal) onclose();
  }
</script>

<Dialog title="Add a server" {onclose}>
  <p>
    <strong>The text of this library’s passages will be sent to this server</strong>, except that of unlocked files and
    of sources marked “Never leaves this computer”. Searches stay here. The server must run {model}.
  </p>
  <form onsubmit={add}>
    <label>
      Address
      <input class="field" placeholder="http://workstation:8080/v1" spellcheck="false" required bind:value={url} />
    </label>
    {#if warning}<p class="warning small" role="status">{warning}</p>{/if}
    <label>
      The model’s name on the server
      <input class="field" placeholder="Only if it has several, as Ollama does" spellcheck="false" bind:value={name} />
    </label>
    <div class="row">
      <Segments label="Where its key is kept" options={KEY_PLACES} value={place} onchange={(own) => (place = own)} />
      {#if place === 'keychain'}
        <input
          class="field grow"
          type="password"
          aria-label="Key"
          placeholder="Key"
          autocomplete="off"
          required
          bind:value={key}
        />
      {:else if place === 'variable'}
        <input
          class="field grow"
          aria-label="Variable that holds the key"
          placeholder="Its name"
          spellcheck="false"
          required
          bind:value={variable}
        />
      {/if}
    </div>
    {#if warning && place !== 'none'}
      <Switch label="Allow plain HTTP for the key" on={insists} onclick={() => (insists = !insists)}>
        Allow plain HTTP for the key
      </Switch>
    {/if}
    {#if failure}<p class="failure" role="alert">{failure}</p>{/if}
    <div class="row">
      <span class="grow faint" role="status">{busy ? 'Comparing its vectors with this computer’s…' : ''}</span>
      <button class="button primary" aria-disabled={busy}>Add server</button>
    </div>
  </form>
</Dialog>

<style>
  form,
  label {
    display: flex;
    flex-direction: column;
    gap: var(--space-2);
  }
  label {
    gap: var(--space-half);
  }
  .warning {
    margin-top: calc(-1 * var(--space-1));
    color: var(--warning);
    overflow-wrap: anywhere;
  }
</style>
