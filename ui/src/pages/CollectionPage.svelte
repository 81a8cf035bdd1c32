<script lang="ts">
  import BookmarkIcon from '@lucide/svelte/icons/bookmark';
  import CopyIcon from '@lucide/svelte/icons/copy';
  import Trash2Icon from '@lucide/svelte/icons/trash-2';
  import { api } from '../api/commands';
  import type { Quote } from '../api/types/Quote';
  import Blank from '../controls/Blank.svelte';
  import ExportButtons from '../controls/ExportButtons.svelte';
  import IconButton from '../controls/IconButton.svelte';
  import { attempt } from '../state/toasts.svelte';
  import { collection } from '../state/collection.svelte';
  import { count } from '../text/format';
  import Page from './Page.svelte';

  const quotes = $derived(collection.quotes.value ?? []);

  function citation({ title, place }: Quote): string {
    return place ? `${title}, ${place}` : title;
  }

  function copy(quote: Quote): void {
    void attempt(api.copyText(`“${quote.text}”\n— ${citation(quote)}`), 'Quote copied');
  }
</script>

<Page
  title="Collection"
  lead={quotes.length ? `${count(quotes.length, 'passage')}, kept as they were when you collected them.` : undefined}
  failure={collection.quotes.failure}
>
  {#snippet actions()}
    {#if quotes.length}<ExportButtons what="collection" save={api.exportQuotes} />{/if}
  {/snippet}
  {#each quotes as quote (quote.id)}
    <figure>
      <blockquote class="selectable" dir="auto">{quote.text}</blockquote>
      <figcaption class="row">
        <span class="grow clip faint" title={quote.path}><bdi>{citation(quote)}</bdi></span>
        <IconButton icon={CopyIcon} label="Copy quote" onclick={() => copy(quote)} />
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
