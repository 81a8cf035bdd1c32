<!-- Shown while the library's model is not on this computer. -->
<script lang="ts">
  import CircleAlertIcon from '@lucide/svelte/icons/circle-alert';
  import DownloadIcon from '@lucide/svelte/icons/download';
  import type { ModelState } from '../api/types/ModelState';
  import Banner from '../controls/Banner.svelte';
  import { library } from '../state/library.svelte';
  import { models } from '../state/models.svelte';
  import { purposeOf } from '../text/downloads';
  import { downloadOf } from '../text/format';

  let { model }: { model: ModelState } = $props();

  const download = $derived(library.overview?.activity.download);
  /** The model whose download was last asked for. After a failure, the library may propose another. */
  let asked: string | null = $state(null);
  const isSubstitute = $derived(asked !== null && asked !== model.name);

  function fetch(): void {
    asked = model.name;
    void models.fetch();
  }
</script>

{#if download || models.busy || model.switching_to}
  <Banner icon={DownloadIcon}>
    {download ? 'Downloading' : 'Preparing'}
    {purposeOf(download?.name ?? model.name, model)}. You can search by words meanwhile.
    {#snippet actions()}
      {#if download?.total_bytes}<progress aria-label="Download" value={download.done_bytes} max={download.total_bytes}
        ></progress>{/if}
    {/snippet}
  </Banner>
{:else}
  <Banner icon={models.failure ? CircleAlertIcon : DownloadIcon} tone={models.failure ? 'danger' : 'accent'}>
    {#if models.failure}
      {models.failure.message}
      {#if isSubstitute}Kindred can use another model instead.{/if}
    {:else}
      <strong>To search by meaning too,</strong> Kindred needs
      {library.missingReranker
        ? 'a model that reads your documents, and one that orders the hits. They run'
        : 'a model that reads your documents. It runs'}
      on this computer.
    {/if}
    {#snippet actions()}
      {#if models.failure || model.download_bytes === null}
        <button class="button" onclick={() => models.pick()}>Choose a model file…</button>
      {/if}
      <button class="button primary" title={model.missing.map(({ name }) => name).join(', ')} onclick={fetch}>
        {models.failure && !isSubstitute ? 'Try again' : downloadOf(model.missing)}
      </button>
    {/snippet}
  </Banner>
{/if}
