<!-- What can be clicked in a row. An option may hold no controls, so each of these has a key of the list too. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  let { title, act, children }: { title: string; act: () => void; children: Snippet } = $props();
</script>

<span
  role="presentation"
  class="row-button"
  {title}
  ondblclick={(event) => event.stopPropagation()}
  onclick={(event) => {
    event.stopPropagation();
    act();
  }}
>
  {@render children()}
</span>

<style>
  /* It is larger than it looks, without making its line higher. */
  span {
    display: flex;
    flex: none;
    align-items: center;
    gap: 2px;
    margin: calc(-1 * var(--space-half));
    padding: var(--space-half);
    cursor: pointer;
  }
</style>
