<script lang="ts">
  import CircleAlertIcon from '@lucide/svelte/icons/circle-alert';
  import CpuIcon from '@lucide/svelte/icons/cpu';
  import TriangleAlertIcon from '@lucide/svelte/icons/triangle-alert';
  import type { Overview } from '../api/types/Overview';
  import { library } from '../state/library.svelte';
  import { navigation } from '../state/navigation.svelte';
  import { count } from '../text/format';
  import { problemCount, progress } from './progress';

  let { overview }: { overview: Overview } = $props();

  const { text, fraction, action } = $derived(progress(overview));
  const { model, counts } = $derived(overview);
  const problems = $derived(problemCount(overview));
  const engine = $derived.by(() => {
    if (model.switching_to) return 'Changing models';
    return model.ready ? `On the ${model.device}` : 'No model yet';
  });
</script>

<footer class="row small figures">
  <div class={['work row', { failed: action === 'Try again' }]}>
    {#if action === 'Try again'}<CircleAlertIcon />{/if}
    {#if fraction !== undefined}<progress aria-label="Progress" value={fraction}></progress>{/if}
    {#if action === 'Pause'}<button class="link" onclick={() => library.pause()}>Pause</button>
    {:else if action}<button class="link" onclick={() => library.resume()}>{action}</button>{/if}
    <span role="status" class="clip" title={text}>{text}</span>
  </div>
  {#if overview.unlocked.length}
    <button class="fact row" onclick={() => navigation.go('problems')}>
      <span class="clip">{count(overview.unlocked.length, 'file')} unlocked</span>
    </button>
  {/if}
  {#if counts.words_only_files}
    <button class="fact row" onclick={() => navigation.go('problems')}>
      <span class="clip">{count(counts.words_only_files, 'file')} partly by words only</span>
    </button>
  {/if}
  {#if problems}
    <button class="fact whole row" onclick={() => navigation.go('problems')}>
      <TriangleAlertIcon />{count(problems, 'problem')}
    </button>
  {/if}
  <button
    class={['fact row', { fallback: model.fallback }]}
    title={model.fallback ?? model.switching_to ?? model.name}
    onclick={() => navigation.go('models')}
  >
    <CpuIcon /><span class="clip">{model.fallback ? `${model.device} · ${model.fallback}` : engine}</span>
  </button>
</footer>

<style>
  footer {
    --icon: 14px;
    flex: none;
    gap: 0;
    min-height: var(--control);
    padding: 0 var(--space-1) 0 var(--space-2);
    border-top: var(--hairline);
    background: var(--ground-side);
    color: var(--text-faint);
  }
  .work {
    flex: 1;
    padding-right: var(--space-2);
  }
  .link {
    flex: none;
  }
  .failed {
    color: var(--danger);
  }
  .failed span {
    padding-block: var(--space-half);
    overflow-wrap: anywhere;
    white-space: normal;
  }
  .failed .link {
    order: 1;
  }
  .fact {
    gap: 6px;
    max-width: 32%;
    height: 24px;
    padding: 0 var(--space-1);
  }
  .fact:hover {
    background: var(--ground-hover);
    color: var(--text);
  }
  .whole {
    flex: none;
  }
  .fallback {
    color: var(--warning);
  }
</style>
