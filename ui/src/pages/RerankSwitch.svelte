<script lang="ts">
  import type { MissingModel } from '../api/types/MissingModel';
  import Dialog from '../controls/Dialog.svelte';
  import Switch from '../controls/Switch.svelte';
  import { library } from '../state/library.svelte';
  import { models } from '../state/models.svelte';
  import { search } from '../state/search.svelte';
  import { settings } from '../state/settings.svelte';
  import { downloadOf } from '../text/format';

  /** The reranker that has to be downloaded first. */
  let offer: MissingModel | null = $state.raw(null);
  const on = $derived(settings.reranks);
  const download = $derived(library.overview?.activity.download);

  async function set(rerank: boolean): Promise<void> {
    offer = null;
    await settings.change({ rerank });
    search.refresh();
  }

  async function turnOn(): Promise<void> {
    models.failure = null;
    offer = library.missingReranker ?? null;
    if (!offer) await set(true);
  }
</script>

<Switch {on} label="Rerank the best hits" onclick={() => (on ? set(false) : turnOn())} />

{#if offer}
  {const { name } = $derived(offer)}
  <Dialog title="Rerank the best hits" onclose={() => (offer = null)}>
    <p>
      A reranker reads the best hits again beside your query and orders them more carefully, just after they first
      appear. It needs the model <strong>{name}</strong>, which runs on this computer.
    </p>
    {#if models.failure}<p class="failure" role="alert">{models.failure.message}</p>{/if}
    <div class="row actions">
      {#if download?.total_bytes}<progress aria-label="Download" value={download.done_bytes} max={download.total_bytes}
        ></progress>{/if}
      <button
        class="button primary"
        disabled={models.busy}
        onclick={async () => (await models.fetchOptional('reranking')) && set(true)}
      >
        {models.busy ? 'Downloading…' : downloadOf([offer])}
      </button>
    </div>
  </Dialog>
{/if}

<style>
  .actions {
    justify-content: end;
  }
</style>
