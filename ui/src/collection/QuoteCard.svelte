<!-- One collected quote. Its citation takes the focus for it, and leads to its source. -->
<script lang="ts">
  import CopyIcon from '@lucide/svelte/icons/copy';
  import EllipsisIcon from '@lucide/svelte/icons/ellipsis';
  import MessageSquareTextIcon from '@lucide/svelte/icons/message-square-text';
  import Trash2Icon from '@lucide/svelte/icons/trash-2';
  import type { Quote } from '../api/types/Quote';
  import IconButton from '../controls/IconButton.svelte';
  import Menu, { type MenuItem } from '../controls/Menu.svelte';
  import NoteField from '../controls/NoteField.svelte';
  import { nameOf, quotes } from '../state/quotes.svelte';
  import { quoteSource } from '../state/quoteSource.svelte';
  import { matches } from '../text/keys';
  import { focusQuote } from './focus';
  import QuoteText from './QuoteText.svelte';

  let { quote, index }: { quote: Quote; index: number } = $props();

  let writing = $state(false);
  const [above, below] = $derived([quotes.shown[index - 1], quotes.shown[index + 1]]);
  const home = $derived(quotes.collections.find(({ id }) => id === quote.collection));

  function shift(step: 1 | -1): void {
    quotes.shift(quote, step);
    void focusQuote(quote.id);
  }

  /** Takes the quote off the list, and leaves the focus beside where it was. */
  function leave(how: () => Promise<unknown>): void {
    void focusQuote((below ?? above)?.id);
    if (quoteSource.open === quote.id) quoteSource.close();
    void how();
  }

  const KEYS: Record<string, () => unknown> = {
    ArrowUp: () => above && focusQuote(above.id),
    ArrowDown: () => below && focusQuote(below.id),
    'Alt+ArrowUp': () => shift(-1),
    'Alt+ArrowDown': () => shift(1),
    N: () => (writing = true),
    'Mod+Shift+C': () => quotes.copy(quote),
    Delete: () => leave(() => quotes.remove(quote)),
    Backspace: () => leave(() => quotes.remove(quote)),
  };

  function act(event: KeyboardEvent): void {
    const run = Object.entries(KEYS).find(([keys]) => matches(keys, event))?.[1];
    if (!run) return;
    event.preventDefault();
    run();
  }

  function moves(): MenuItem[] {
    const finding = quotes.found.value !== null;
    const others = quotes.collections.filter((other) => other !== home);
    return [
      { label: 'Move up', disabled: finding || !above, run: () => shift(-1) },
      { label: 'Move down', disabled: finding || !below, run: () => shift(1) },
      ...others.map((other, at) => ({
        label: nameOf(other),
        under: at === 0 ? 'Move to' : undefined,
        run: () => leave(() => quotes.moveTo(quote, other)),
      })),
    ];
  }
</script>

<figure class={{ open: quoteSource.open === quote.id }}>
  <blockquote class="selectable" dir="auto"><QuoteText text={quote.text} /></blockquote>
  <div class="source row">
    <button
      class="link"
      data-quote={quote.id}
      title="Show it in {quote.path}"
      onclick={() => quoteSource.show(quote)}
      onkeydown={act}
    >
      <bdi>{quote.citation}</bdi>
    </button>
    {#if quotes.found.value && quotes.collections.length > 1}<bdi class="home faint small clip">
        {nameOf(home)}
      </bdi>{/if}
    <div class="tools">
      <IconButton icon={MessageSquareTextIcon} label="Write a note" onclick={() => (writing = true)} />
      <IconButton icon={CopyIcon} label="Copy quote" onclick={() => quotes.copy(quote)} />
      <IconButton icon={Trash2Icon} label="Remove quote" onclick={() => leave(() => quotes.remove(quote))} />
      {#if quotes.collections.length > 1 || (!quotes.found.value && (above ?? below))}
        <Menu icon={EllipsisIcon} label="Move quote" items={moves} />
      {/if}
    </div>
  </div>
  {#if quoteSource.notice?.quote === quote.id}<p class="notice" role="alert">{quoteSource.notice.message}</p>{/if}
  {#if writing}
    <NoteField
      note={quote.note}
      save={(note) => quotes.setNote(quote, note)}
      onclose={(byKey) => {
        writing = false;
        if (byKey) void focusQuote(quote.id);
      }}
    />
  {:else if quote.note}
    <p class="note selectable" dir="auto">{quote.note}</p>
  {/if}
</figure>

<style>
  figure {
    padding-left: var(--space-2);
    border-left: 2px solid var(--line-strong);
  }
  figure:focus-within,
  .open {
    border-color: var(--accent);
  }
  blockquote {
    font-size: var(--type-reading);
    line-height: 1.6;
  }
  .source {
    margin-top: var(--space-half);
  }
  .link {
    min-width: 0;
    overflow-wrap: anywhere;
  }
  .home {
    flex: none;
    max-width: 25%;
  }
  .tools {
    display: flex;
    margin-left: auto;
  }
  figure:not(:hover, :focus-within) .tools {
    opacity: 0;
  }
  .note,
  .notice {
    margin-top: var(--space-half);
    padding: var(--space-1) var(--space-1h);
    border-radius: var(--radius);
    background: var(--ground-hover);
    color: var(--text-soft);
    white-space: pre-line;
    overflow-wrap: anywhere;
  }
  .notice {
    background: var(--warning-wash);
    color: var(--text);
  }
</style>
