<!-- Offers a model that is not part of the first download, until it is here or has been declined. -->
<script lang="ts">
  import DownloadIcon from '@lucide/svelte/icons/download';
  import LightbulbIcon from '@lucide/svelte/icons/lightbulb';
  import type { OptionalModel } from '../api/types/OptionalModel';
  import Banner from '../controls/Banner.svelte';
  import { library } from '../state/library.svelte';
  import { models } from '../state/models.svelte';
  import { bytes } from '../text/format';

  let { offer }: { offer: OptionalModel } = $props();

  const download = $derived(library.overview?.activity.download);
</script>

{#if models.busy && download}
  <Banner icon={DownloadIcon}>
    Downloading <strong>{download.name}</strong>. You can go on meanwhile.
    {#snippet actions()}
      {#if download.total_bytes}<progress aria-label="Download" value={download.done_bytes} max={download.total_bytes}
        ></progress>{/if}
    {/snippet}
  </Banner>
{:else}
  <Banner icon={LightbulbIcon} tone={models.failure ? 'danger' : 'accent'}>
    {#if models.failure}{models.failure.message}{:else}
      <strong title={offer.name}>
        Another model {offer.task === 'answering' ? 'gives short answers' : 'orders the hits better'}.
      </strong>
      {offer.reason} It runs on this computer.
    {/if}
    {#snippet actions()}
      <button class="button quiet" disabled={models.busy} onclick={() => models.decline(offer.name)}>No, thanks</button>
      <button class="button" disabled={models.busy} onclick={() => models.fetchOptional(offer.task)}>
        {models.failure ? 'Try again' : `Download ${bytes(offer.bytes)}`}
      </button>
    {/snippet}
  </Banner>
{/if}
