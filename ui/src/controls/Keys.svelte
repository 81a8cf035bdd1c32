<script lang="ts">
  import { keyCaps } from '../text/keys';

  let { combination }: { combination: string } = $props();
</script>

<span>
  {#each keyCaps(combination) as cap (cap)}<kbd>{cap}</kbd>{/each}
</span>

<style>
  span {
    display: inline-flex;
    flex: none;
    gap: 2px;
  }
  kbd {
    min-width: 20px;
    padding: 0 5px;
    border: 1px solid var(--line-strong);
    border-radius: 4px;
    color: var(--text-faint);
    font: 11px / 18px var(--font);
    text-align: center;
  }
</style>
