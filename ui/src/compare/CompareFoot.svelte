<!-- What the differences amount to, and the way from one to the next. -->
<script lang="ts">
  import DownloadIcon from '@lucide/svelte/icons/download';
  import Steps from '../controls/Steps.svelte';
  import Switch from '../controls/Switch.svelte';
  import { comparing } from '../state/comparing.svelte';
  import { count, number } from '../text/format';
  import { tally } from './lines';

  const { changes, at, pairs, showsAll } = $derived(comparing);
  const position = $derived(at ? `${number(changes.indexOf(at.index) + 1)} of ` : '');
</script>

<div class="foot row small figures">
  <div class="group">
    <Steps noun="change" disabled={!changes.length} onstep={(direction) => comparing.step(direction)} />
  </div>
  <p class="grow clip" role="status">
    {position}{count(changes.length, 'change')}<span class="tally faint">{tally(pairs)}</span>
  </p>
  <div class="group">
    <button class="button quiet" aria-label="Export the comparison as HTML" onclick={() => comparing.export('html')}>
      <DownloadIcon />HTML
    </button>
    <button
      class="button quiet"
      aria-label="Export the comparison for Word"
      title="A Word file with tracked changes"
      onclick={() => comparing.export('docx')}
    >
      Word
    </button>
  </div>
  <Switch label="Show unchanged" on={showsAll} onclick={() => (comparing.showsAll = !showsAll)}>Show unchanged</Switch>
</div>

<style>
  .foot {
    padding: 0 var(--space-2) 0 var(--space-1);
  }
  .group {
    display: flex;
  }
  .tally {
    margin-left: var(--space-2);
  }
</style>
