<!-- A model from outside the catalogue, or one with another profile. -->
<script lang="ts">
  import type { Pooling } from '../api/types/Pooling';
  import Segments from '../controls/Segments.svelte';
  import { models } from '../state/models.svelte';
  import Entry from './Entry.svelte';

  const POOLINGS: [Pooling | 'own', string][] = [
    ['own', 'The model’s'],
    ['mean', 'Mean'],
    ['cls', 'CLS'],
    ['last', 'Last'],
  ];

  let name = $state('');
  let pooling: Pooling | 'own' = $state('own');
  let queryPrefix = $state('');
  let documentPrefix = $state('');
  let tokenLimit: number | null = $state(null);

  async function use(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    const overrides = {
      pooling: pooling === 'own' ? null : pooling,
      query_prefix: queryPrefix || null,
      document_prefix: documentPrefix || null,
      token_limit: tokenLimit,
    };
    if (await models.use(name.trim(), overrides)) name = '';
  }
</script>

<Entry name="From this computer" detail="A .gguf file. You can also drop one on the window.">
  <button class="button" disabled={models.busy} onclick={() => models.pick()}>Choose a model file…</button>
</Entry>
<form onsubmit={use}>
  <Entry name="By name" detail="A Hugging Face repository or file, or a path.">
    <input
      class="field text"
      aria-label="Model name"
      placeholder="intfloat/e5-small-v2"
      spellcheck="false"
      bind:value={name}
    />
    <button class="button" disabled={models.busy || !name.trim()}>Use</button>
  </Entry>
  <details>
    <summary class="faint">Override the profile of the model named above</summary>
    <Entry name="Pooling">
      <Segments label="Pooling" options={POOLINGS} value={pooling} onchange={(value) => (pooling = value)} />
    </Entry>
    <Entry name="Query prefix">
      <input
        class="field text"
        aria-label="Query prefix"
        placeholder="The model’s"
        spellcheck="false"
        bind:value={queryPrefix}
      />
    </Entry>
    <Entry name="Document prefix">
      <input
        class="field text"
        aria-label="Document prefix"
        placeholder="The model’s"
        spellcheck="false"
        bind:value={documentPrefix}
      />
    </Entry>
    <Entry name="Token limit">
      <input
        class="field text"
        type="number"
        min="16"
        aria-label="Token limit"
        placeholder="The model’s"
        bind:value={tokenLimit}
      />
    </Entry>
  </details>
</form>

<style>
  .text {
    width: 224px;
  }
  summary {
    line-height: 40px;
  }
</style>
