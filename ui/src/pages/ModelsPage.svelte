<script lang="ts">
  import RefreshCwIcon from '@lucide/svelte/icons/refresh-cw';
  import TriangleAlertIcon from '@lucide/svelte/icons/triangle-alert';
  import Banner from '../controls/Banner.svelte';
  import { library } from '../state/library.svelte';
  import { models } from '../state/models.svelte';
  import { watch } from '../state/watch.svelte';
  import ModelRow from './ModelRow.svelte';
  import OtherModel from './OtherModel.svelte';
  import Page from './Page.svelte';
  import Section from './Section.svelte';
  import Servers from './Servers.svelte';

  const model = $derived(library.overview?.model);
  const choices = $derived([...(models.choices.value ?? [])].sort((a, b) => Number(b.in_use) - Number(a.in_use)));
  const rerankers = $derived(choices.filter((choice) => choice.reranker));

  watch(
    () => JSON.stringify(model),
    () => models.choices.load(),
  );
</script>

{#if model?.switching_to}
  <Banner icon={RefreshCwIcon}>
    Switching to <strong>{model.switching_to}</strong>. Search goes on with {model.name} until that is done.
    {#snippet actions()}<button class="button" onclick={() => models.cancelSwitch()}>Cancel switch</button>{/snippet}
  </Banner>
{/if}
{#if model?.fallback}<Banner icon={TriangleAlertIcon} tone="warning">{model.fallback}</Banner>{/if}
<Page
  title="Models"
  lead="A model lets Kindred search by meaning. It is downloaded once, and runs on this computer."
  failure={models.failure ?? models.choices.failure}
>
  <Section title="For searching">
    <ul>
      {#each choices.filter((choice) => !choice.reranker) as choice (choice.name)}<ModelRow {choice} />{/each}
    </ul>
  </Section>
  {#if rerankers.length}
    <Section title="For reranking the top hits">
      <ul>
        {#each rerankers as choice (choice.name)}<ModelRow {choice} />{/each}
      </ul>
    </Section>
  {/if}
  <Section title="Another model"><OtherModel /></Section>
  <Servers />
</Page>
