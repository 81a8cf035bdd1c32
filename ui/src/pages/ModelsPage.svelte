<script lang="ts">
  import RefreshCwIcon from '@lucide/svelte/icons/refresh-cw';
  import TriangleAlertIcon from '@lucide/svelte/icons/triangle-alert';
  import type { ModelTask } from '../api/types/ModelTask';
  import Banner from '../controls/Banner.svelte';
  import { library } from '../state/library.svelte';
  import { models } from '../state/models.svelte';
  import { watch } from '../state/watch.svelte';
  import ModelRow from './ModelRow.svelte';
  import OtherModel from './OtherModel.svelte';
  import Page from './Page.svelte';
  import Section from './Section.svelte';
  import Servers from './Servers.svelte';

  const SECTIONS: [ModelTask, string][] = [
    ['embedding', 'For searching'],
    ['reranking', 'For reranking the top hits'],
    ['answering', 'For short answers'],
  ];

  const model = $derived(library.overview?.model);
  const choices = $derived([...(models.choices.value ?? [])].sort((a, b) => Number(b.in_use) - Number(a.in_use)));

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
  {#each SECTIONS as [task, title] (task)}
    <Section {title}>
      <ul>
        {#each choices.filter((choice) => choice.task === task) as choice (choice.name)}<ModelRow {choice} />{/each}
      </ul>
    </Section>
  {/each}
  <Section title="Another model"><OtherModel /></Section>
  <Servers />
</Page>
