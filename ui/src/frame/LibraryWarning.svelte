<!-- Says, each time that it is opened, that the library's file is not safe where it is. -->
<script lang="ts">
  import TriangleAlertIcon from '@lucide/svelte/icons/triangle-alert';
  import Banner from '../controls/Banner.svelte';
  import { library } from '../state/library.svelte';

  const warning = $derived(library.overview?.library_warning);
  let dismissedFor: string | null = $state(null);
</script>

{#if warning && dismissedFor !== library.path}
  <Banner icon={TriangleAlertIcon} tone="warning">
    {warning}
    {#snippet actions()}
      <button class="button quiet" onclick={() => (dismissedFor = library.path)}>Not now</button>
      <button class="button" onclick={() => library.backUp()}>Back up…</button>
    {/snippet}
  </Banner>
{/if}
