<script lang="ts">
  import GaugeIcon from '@lucide/svelte/icons/gauge';
  import LightbulbIcon from '@lucide/svelte/icons/lightbulb';
  import Trash2Icon from '@lucide/svelte/icons/trash-2';
  import type { ModelChoice } from '../api/types/ModelChoice';
  import IconButton from '../controls/IconButton.svelte';
  import { library } from '../state/library.svelte';
  import { models } from '../state/models.svelte';
  import { bytes, duration, number } from '../text/format';

  let { choice }: { choice: ModelChoice } = $props();

  const { name, installed, in_use: inUse, estimated_seconds: seconds, tokens_per_second: speed } = $derived(choice);
  const embeds = $derived(choice.task === 'embedding');
  const next = $derived(library.overview?.model.switching_to === name);
  const download = $derived(library.overview?.activity.download);
  const facts = $derived(
    [
      choice.languages,
      `${bytes(choice.bytes)}${installed ? ', downloaded' : ''}`,
      choice.licence,
      speed && `${number(speed)} tokens a second here`,
      !inUse && embeds && seconds && `${duration(seconds)} to index this library`,
    ].filter(Boolean),
  );
</script>

<li class="row">
  <div class="grow">
    <div class="row">
      <strong class="clip" title={name}>{name}</strong>
      {#if inUse || next}<span class="badge small">{next ? 'Switching' : 'In use'}</span>{/if}
    </div>
    <p class="summary">{choice.summary}</p>
    <p class="faint small">{facts.join(' · ')}</p>
    {#if choice.note}<p class="note small">{choice.note}</p>{/if}
    {#if choice.suggestion}<p class="suggestion row small"><LightbulbIcon />{choice.suggestion}</p>{/if}
  </div>
  {#if download?.name === name}
    <progress aria-label="Download of {name}" value={download.done_bytes} max={download.total_bytes ?? choice.bytes}
    ></progress>
  {:else if !next}
    {#if models.measuring === name}<span class="faint small" role="status">Measuring…</span>
    {:else if installed}
      <IconButton
        icon={GaugeIcon}
        label="Measure the speed of {name}"
        disabled={models.busy}
        onclick={() => models.measure(name)}
      />
    {/if}
    {#if installed && !inUse}
      <IconButton icon={Trash2Icon} label="Remove {name}" disabled={models.busy} onclick={() => models.remove(name)} />
    {/if}
    {#if embeds && !inUse}
      {const verb = $derived(installed ? 'Use' : 'Download and use')}
      <button class="button" aria-label="{verb} {name}" disabled={models.busy} onclick={() => models.use(name)}>
        {verb}
      </button>
    {:else if !installed}
      <button
        class={['button', { primary: embeds }]}
        aria-label="Download {name}"
        disabled={models.busy}
        onclick={() => (embeds ? models.fetch() : models.get(name))}
      >
        Download
      </button>
    {/if}
  {/if}
</li>

<style>
  li {
    padding: var(--space-1h) 0;
    border-bottom: var(--hairline);
  }
  .grow {
    padding-right: var(--space-2);
  }
  .badge {
    flex: none;
    padding: 0 var(--space-1);
    border-radius: 10px;
    background: var(--accent-wash);
    color: var(--accent);
  }
  .summary {
    color: var(--text-soft);
    overflow-wrap: anywhere;
  }
  .note {
    color: var(--warning);
  }
  .suggestion {
    --icon: 14px;
    gap: var(--space-half);
    margin-top: var(--space-half);
    color: var(--accent);
  }
</style>
