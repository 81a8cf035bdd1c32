<script lang="ts">
  import BookmarkIcon from '@lucide/svelte/icons/bookmark';
  import CopyIcon from '@lucide/svelte/icons/copy';
  import Trash2Icon from '@lucide/svelte/icons/trash-2';
  import Blank from '../controls/Blank.svelte';
  import ExportButtons from '../controls/ExportButtons.svelte';
  import IconButton from '../controls/IconButton.svelte';
  import { collection } from '../state/collection.svelte';
  import { citation, count } from '../text/format';
  import Page from './Page.svelte';

  const quotes = $derived(collection.quotes.value ?? []);
</script>

<Page
  title="Collection"
  lead={quotes.length ? `${count(quotes.length, 'passage')}. A quote stays as it is when its file changes.` : undefined}
  failure={collection.quotes.failure}
>
  {#snippet actions()}
    {#if quotes.length}<ExportButtons what="collection" save={(format) => collection.export(format)} />{/if}
  {/snippet}
  {#each quotes as quote (quote.id)}
    <figure>
      <blockquote class="selectable" dir="auto">{quote.text}</blockquote>
      <figcaption class="row">
        <span class="grow clip faint" title={quote.path}><bdi>{citation(quote)}</bdi></span>
        <IconButton icon={CopyIcon} label="Copy quote" onclick={() => collection.copy(quote)} />
        <IconButton icon={Trash2Icon} label="Remove quote" onclick={() => collection.removeQuote(quote.id)} />
      </figcaption>
    </figure>
  {:else}
    <Blank
      icon={BookmarkIcon}
      title="Nothing collected yet"
      text="While you read a hit, choose “Add to the collection”. Passages from all your searches gather here, ready to export."
    />
  {/each}
</Page>

<style>
  figure {
    padding-left: var(--space-2);
    border-left: 2px solid var(--accent);
  }
  blockquote {
    font-size: var(--type-reading);
    line-height: 1.6;
    white-space: pre-line;
  }
  figcaption {
    gap: 0;
    margin-top: var(--space-half);
  }
</style>
