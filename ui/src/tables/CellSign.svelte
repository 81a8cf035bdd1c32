<!-- A tick for the user's decision, a question mark for a doubtful suggestion, and else a dial of how sure it is. -->
<script lang="ts">
  import CheckIcon from '@lucide/svelte/icons/check';
  import CircleQuestionMarkIcon from '@lucide/svelte/icons/circle-question-mark';
  import TriangleAlertIcon from '@lucide/svelte/icons/triangle-alert';
  import type { Cell } from '../api/types/Cell';
  import { isDecided } from './cells';

  let { cell }: { cell: Cell } = $props();
</script>

{#if cell.changed}
  <span class="doubt"><TriangleAlertIcon /></span>
{:else if isDecided(cell)}
  <span class="decided"><CheckIcon /></span>
{:else if cell.unsure}
  <span class="doubt"><CircleQuestionMarkIcon /></span>
{:else if cell.state === 'suggested'}
  <span class="dial" style:--share="{cell.confidence}turn"></span>
{/if}

<style>
  span {
    display: flex;
    flex: none;
  }
  .doubt {
    color: var(--warning);
  }
  .decided {
    color: var(--added);
  }
  .decided > :global(.lucide) {
    stroke-width: 2.75;
  }
  .dial {
    width: 10px;
    height: 10px;
    margin: 2px;
    border: 1px solid var(--line-field);
    border-radius: 50%;
    background: conic-gradient(var(--line-field) var(--share), transparent 0);
  }
</style>
