<!-- A row's type of file, which gives way to a checkbox under the pointer and while rows are ticked. -->
<script lang="ts">
  import CheckIcon from '@lucide/svelte/icons/check';
  import TypeIcon from '../controls/TypeIcon.svelte';
  import { picks } from '../state/picks.svelte';
  import RowButton from './RowButton.svelte';

  /** A further passage has no `type`. */
  let { key, type }: { key: string; type?: string } = $props();
</script>

<RowButton title="Select" act={() => picks.toggle(key)}>
  <span class={['slot', { ticking: picks.count }]}>
    <span class="type">
      {#if type !== undefined}<TypeIcon {type} />{/if}
    </span>
    <span class="checkbox" data-checked={picks.has(key)}><CheckIcon /></span>
  </span>
</RowButton>

<style>
  .slot,
  .type {
    display: flex;
    width: 16px;
    height: 16px;
  }
  .checkbox,
  .ticking .type,
  :global([role='option']:hover) .type {
    display: none;
  }
  .ticking .checkbox,
  :global([role='option']:hover) .checkbox {
    display: grid;
  }
</style>
