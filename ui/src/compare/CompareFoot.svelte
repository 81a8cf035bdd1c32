<!-- What the differences amount to, and the way from one to the next. -->
<script lang="ts">
  import ChevronDownIcon from '@lucide/svelte/icons/chevron-down';
  import ChevronUpIcon from '@lucide/svelte/icons/chevron-up';
  import IconButton from '../controls/IconButton.svelte';
  import Switch from '../controls/Switch.svelte';
  import { comparing } from '../state/comparing.svelte';
  import { count, number } from '../text/format';
  import { tally } from './lines';

  const { changes, at, pairs, showsAll } = $derived(comparing);
  const position = $derived(at ? `${number(changes.indexOf(at.index) + 1)} of ` : '');
</script>

<div class="foot row small figures">
  <div class="steps">
    <IconButton
      icon={ChevronUpIcon}
      label="Previous change"
      disabled={!changes.length}
      onclick={() => comparing.step(-1)}
    />
    <IconButton
      icon={ChevronDownIcon}
      label="Next change"
      disabled={!changes.length}
      onclick={() => comparing.step(1)}
    />
  </div>
  <p class="grow clip" role="status">
    {position}{count(changes.length, 'change')}<span class="tally faint">{tally(pairs)}</span>
  </p>
  <Switch label="Show unchanged" on={showsAll} onclick={() => (comparing.showsAll = !showsAll)}>Show unchanged</Switch>
</div>

<style>
  .foot {
    flex: none;
    height: 36px;
    padding: 0 var(--space-2) 0 var(--space-1);
    border-top: var(--hairline);
    color: var(--text-soft);
  }
  .steps {
    display: flex;
  }
  .tally {
    margin-left: var(--space-2);
  }
</style>
