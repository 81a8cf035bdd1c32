<!-- What the library lacks for a better search: its model, short answers, a model that suits it more, or a reranker. One at a time. -->
<script lang="ts">
  import LightbulbIcon from '@lucide/svelte/icons/lightbulb';
  import Banner from '../controls/Banner.svelte';
  import { library } from '../state/library.svelte';
  import { models } from '../state/models.svelte';
  import { search } from '../state/search.svelte';
  import { settings } from '../state/settings.svelte';
  import { bytes, downloadOf, duration } from '../text/format';
  import ModelDownload from './ModelDownload.svelte';
  import OptionalModelOffer from './OptionalModelOffer.svelte';

  const model = $derived(library.overview?.model);
  const reranker = $derived(settings.value?.rerank ? library.missingReranker : undefined);
  const answerModel = $derived(search.results?.is_question ? models.offerFor('answering') : undefined);
  const betterReranker = $derived(settings.value?.rerank ? models.offerFor('reranking') : undefined);
  /** The offer that was last taken up. After a failure, the library may offer another model. */
  let asked: string | null = $state(null);
  const isSubstitute = $derived(asked !== null && !!model?.offer && model.offer.name !== asked);
  const tone = $derived(models.failure ? 'danger' : 'accent');
</script>

{#snippet answers(accept: string, take: () => unknown, decline: () => unknown)}
  <button class="button quiet" disabled={models.busy} onclick={decline}>No, thanks</button>
  <button class="button" disabled={models.busy} onclick={take}>
    {models.failure && !isSubstitute ? 'Try again' : accept}
  </button>
{/snippet}

{#if model && !model.ready}
  <ModelDownload {model} />
{:else if answerModel}
  <OptionalModelOffer offer={answerModel} />
{:else if model?.offer}
  {const { name, reason, bytes: size, seconds } = $derived(model.offer)}
  {const costs = $derived([size && `a download of ${bytes(size)}`, seconds !== null && duration(seconds)])}
  <Banner icon={LightbulbIcon} {tone}>
    {models.failure?.message}
    {#if !models.failure || isSubstitute}
      <strong title={name}>Another model would suit this library better.</strong>
      {reason}
      {#if costs.some(Boolean)}Switching takes {costs.filter(Boolean).join(' and ')}, and you can search meanwhile.{/if}
    {/if}
    {#snippet actions()}{@render answers(
        'Switch',
        () => models.use((asked = name)),
        () => models.decline(name),
      )}{/snippet}
  </Banner>
{:else if reranker}
  <Banner icon={LightbulbIcon} {tone}>
    {#if models.failure}{models.failure.message}{:else}
      <strong title={reranker.name}>A second model puts the right passage first more often.</strong> It runs on this computer.
    {/if}
    {#snippet actions()}
      {@render answers(
        downloadOf([reranker]),
        () => models.fetch(),
        () => settings.change({ rerank: false }),
      )}
    {/snippet}
  </Banner>
{:else if betterReranker}
  <OptionalModelOffer offer={betterReranker} />
{/if}
