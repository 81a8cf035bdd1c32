<!-- The ways on from a document: to others like it, or to a comparison. -->
<script lang="ts">
  import type { Named } from '../search/subjects';
  import { comparing } from '../state/comparing.svelte';
  import { navigation } from '../state/navigation.svelte';
  import { reader } from '../state/reader.svelte';
</script>

{#snippet like(subject: Named, noun: string)}
  <!-- A press must not take the selection away before the click uses it. -->
  <button
    class="link"
    aria-label="More like this {noun}"
    onmousedown={(event) => event.preventDefault()}
    onclick={() => navigation.findLike(subject)}
  >
    {noun}
  </button>
{/snippet}

<div class="row small faint">
  <span aria-hidden="true">More like this</span>
  {#if reader.part}
    {@render like(reader.part, reader.selection ? 'selection' : 'passage')}
    <span aria-hidden="true">·</span>
  {/if}
  {#if reader.whole}{@render like(reader.whole, 'document')}{/if}
  <button class="link first-right" onclick={() => reader.copyLink()}>Copy link</button>
  <span aria-hidden="true">·</span>
  <button class="link" onclick={() => comparing.choose('b', reader.whole)}>Compare with…</button>
</div>

<style>
  div {
    flex: none;
    flex-wrap: wrap;
    gap: 0 6px;
    padding: 2px var(--space-2);
    border-bottom: var(--hairline);
    background: var(--ground);
  }
  .first-right {
    margin-left: auto;
  }
</style>
