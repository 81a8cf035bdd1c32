<script lang="ts">
  import ArrowLeftRightIcon from '@lucide/svelte/icons/arrow-left-right';
  import CircleAlertIcon from '@lucide/svelte/icons/circle-alert';
  import CircleCheckIcon from '@lucide/svelte/icons/circle-check';
  import FileDiffIcon from '@lucide/svelte/icons/file-diff';
  import TriangleAlertIcon from '@lucide/svelte/icons/triangle-alert';
  import Banner from '../controls/Banner.svelte';
  import Blank from '../controls/Blank.svelte';
  import IconButton from '../controls/IconButton.svelte';
  import Waiting from '../controls/Waiting.svelte';
  import type { Named } from '../search/subjects';
  import { comparing, type Side } from '../state/comparing.svelte';
  import CompareFoot from './CompareFoot.svelte';
  import PairList from './PairList.svelte';

  const { a, b, comparison } = $derived(comparing);
</script>

{#snippet head(side: Side, caption: string, document: Named | null, other: Named | null)}
  <div class="grow">
    <p class="caption">{caption}</p>
    <p class={['clip', { faint: !document }]} dir="auto" title={document?.name}>
      {#if document}<strong>{document.name}</strong>{:else}No document yet{/if}
    </p>
  </div>
  <button class="button" aria-label="Choose the {caption} document" onclick={() => comparing.choose(side, other)}>
    Choose…
  </button>
{/snippet}

<section aria-label="Compare" tabindex="-1" {@attach (page) => page.focus()}>
  <h2 class="unseen">Compare</h2>
  <div class="heads">
    <div class="head row">{@render head('a', 'earlier', a, b)}</div>
    <div class="head row">
      {@render head('b', 'later', b, a)}
      <IconButton
        icon={ArrowLeftRightIcon}
        label="Swap the sides"
        disabled={!a && !b}
        onclick={() => comparing.show(b, a)}
      />
    </div>
  </div>
  {#if comparison.failure}
    <Blank icon={CircleAlertIcon} title="These cannot be compared" text={comparison.failure.message}>
      <button class="button" onclick={() => comparing.show(a, b)}>Try again</button>
    </Blank>
  {:else if comparison.value}
    {#if comparison.value.notice}<Banner icon={TriangleAlertIcon} tone="warning">{comparison.value.notice}</Banner>{/if}
    {#if !comparing.changes.length}
      <Banner icon={CircleCheckIcon}>
        {comparison.value.notice
          ? 'What could be read of the two is the same.'
          : 'The two documents have the same text.'}
      </Banner>
    {/if}
    <PairList />
    <CompareFoot />
  {:else if comparison.busy}
    <Waiting title="Pairing the paragraphs" text="A file that is not in the library has to be read first." />
  {:else}
    <Blank
      icon={FileDiffIcon}
      title={a || b ? 'Choose the other document' : 'Choose two documents'}
      text="They can be of any two formats, in the library or not. Each paragraph is set beside its counterpart, even where it was moved or reworded."
    />
  {/if}
</section>

<style>
  section {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 0;
    outline: 0;
  }
  .heads {
    display: grid;
    flex: none;
    grid-template-columns: repeat(2, minmax(0, 1fr));
    border-bottom: var(--hairline);
  }
  .head {
    height: 56px;
    padding: 0 var(--space-1h) 0 var(--space-2);
  }
  .head + .head {
    border-left: var(--hairline);
  }
</style>
