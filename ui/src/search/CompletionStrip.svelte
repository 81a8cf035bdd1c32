<!-- It lies in the page and not over it, so the hits stay in view and nothing moves when one is clicked. -->
<script lang="ts">
  import Keys from '../controls/Keys.svelte';
  import { completions } from '../state/completion.svelte';
  import { watch } from '../state/watch.svelte';
  import { count, number } from '../text/format';

  let strip: HTMLElement | undefined = $state();
  const { offers, at } = $derived(completions);

  watch(
    () => at,
    () => strip?.children[Math.max(at, 0)]?.scrollIntoView({ block: 'nearest', inline: 'nearest' }),
  );

  function take(index: number): void {
    completions.take(index);
    completions.hide();
  }
</script>

<p class="unseen" aria-live="polite">
  {#if offers.length}{offers[at]?.value ?? `${count(offers.length, 'completion')}. Tab takes the next.`}{/if}
</p>
{#if offers.length}
  <section class="row small" aria-label="Completions">
    <Keys combination="Tab" />
    <div class="row grow" bind:this={strip}>
      {#each offers as { value, documents }, index (index)}
        <!-- The focus stays in the search box. -->
        <button
          class="row"
          tabindex="-1"
          title={value}
          aria-current={index === at}
          onmousedown={(event) => event.preventDefault()}
          onclick={() => take(index)}
        >
          <span class="clip" dir="auto">{value}</span>
          <span class="count figures">{number(documents)}</span>
        </button>
      {/each}
    </div>
  </section>
{/if}

<style>
  section {
    flex: none;
    height: 36px;
    padding: 0 var(--space-2);
    border-bottom: var(--hairline);
    background: var(--ground-side);
  }
  div {
    gap: 2px;
    overflow: hidden;
    scroll-padding-inline: var(--space-6);
    mask-image: linear-gradient(to left, transparent, black var(--space-3));
  }
  button {
    flex: none;
    gap: 6px;
    max-width: 320px;
    height: 24px;
    padding: 0 var(--space-1);
  }
  button:last-child {
    margin-right: var(--space-3);
  }
  button:hover {
    background: var(--ground-pressed);
  }
  button[aria-current='true'] {
    background: var(--accent-fill);
    color: var(--on-accent);
  }
  [aria-current='false'] .count {
    color: var(--text-faint);
  }
</style>
