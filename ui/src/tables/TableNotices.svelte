<!-- Why a table has fewer rows or poorer cells than it could. -->
<script lang="ts">
  import CircleAlertIcon from '@lucide/svelte/icons/circle-alert';
  import TriangleAlertIcon from '@lucide/svelte/icons/triangle-alert';
  import Banner from '../controls/Banner.svelte';
  import ModelDownload from '../search/ModelDownload.svelte';
  import OptionalModelOffer from '../search/OptionalModelOffer.svelte';
  import { library } from '../state/library.svelte';
  import { models } from '../state/models.svelte';
  import { navigation } from '../state/navigation.svelte';
  import type { OpenTable } from '../state/openTable.svelte';
  import { count } from '../text/format';

  let { table }: { table: OpenTable } = $props();

  const { status, failure } = $derived(table);
  const model = $derived(library.overview?.model);
  const offer = $derived(models.offerFor('answering'));
</script>

{#if failure}
  <Banner icon={CircleAlertIcon} tone="danger">
    {failure.message}
    {#snippet actions()}<button class="button" onclick={() => table.refresh()}>Try again</button>{/snippet}
  </Banner>
{:else if model && !model.ready}
  <ModelDownload {model} />
{:else if offer && table.value.columns.length}
  <OptionalModelOffer {offer} />
{:else if status?.notice}
  <Banner icon={TriangleAlertIcon} tone="warning">{status.notice}</Banner>
{/if}
{#if status?.unsearched}
  <Banner icon={TriangleAlertIcon} tone="warning">
    {count(status.unsearched, 'file is', 'files are')} not searched, and so not in this table.
    {#snippet actions()}<button class="link" onclick={() => navigation.go('problems')}>See why</button>{/snippet}
  </Banner>
{/if}
