<script lang="ts">
  import ChevronDownIcon from '@lucide/svelte/icons/chevron-down';
  import ChevronUpIcon from '@lucide/svelte/icons/chevron-up';
  import MessagesSquareIcon from '@lucide/svelte/icons/messages-square';
  import Spans from '../controls/Spans.svelte';
  import TypeIcon from '../controls/TypeIcon.svelte';
  import { reader } from '../state/reader.svelte';
  import { search } from '../state/search.svelte';
  import { MOST_PASSAGES } from '../state/wholeHits.svelte';
  import { byline, count, documentDate, number, place } from '../text/format';
  import { trail } from '../text/paths';
  import { PASSAGES_A_HIT, type Row } from './rows';

  let { row }: { row: Row } = $props();

  const { hit, passage, further } = $derived(row);
  const where = $derived(passage ? place(passage, hit.file_type) : '');
  const by = $derived(hit.sender ? '' : byline(hit.authors, hit.year));
  const expanded = $derived(search.expanded.includes(row.key));
  const more = $derived.by(() => {
    if (expanded) return 'Fewer passages';
    return hit.passages.length < PASSAGES_A_HIT ? count(hit.passages.length - 1, 'more passage') : 'More passages';
  });
</script>

{#snippet link(text: string, Icon: typeof ChevronUpIcon, act: () => void)}
  <span
    role="presentation"
    class="more small"
    ondblclick={(event) => event.stopPropagation()}
    onclick={(event) => {
      event.stopPropagation();
      act();
    }}
  >
    {text}<Icon />
  </span>
{/snippet}

<!-- The list has the focus and handles the keys, and an option may hold no controls of its own. -->
<!-- svelte-ignore a11y_click_events_have_key_events, a11y_interactive_supports_focus -->
<div
  id={row.key}
  role="option"
  aria-selected={search.selected === row.key}
  class={['hit', { further, weak: hit.weak }]}
  onclick={() => search.select(row)}
  ondblclick={() => reader.openFile()}
>
  {#if further}
    <div class="clip faint small" dir="auto">{where}</div>
  {:else}
    <div class="row faint">
      <TypeIcon type={hit.file_type} />
      <strong class="grow clip" dir="auto" title={hit.title}>{hit.title}</strong>
      {#if where !== hit.title}<span class={['place clip small figures', { page: passage?.page }]} dir="auto">
          {where}
        </span>{/if}
    </div>
    {#if by}<div class="clip faint small" dir="auto" title={hit.authors.join('\n')}>{by}</div>{/if}
  {/if}
  {#if passage}<p class="snippet" dir="auto"><Spans spans={passage.snippet} /></p>{/if}
  {#if passage?.like && search.like?.whole}
    <p class="like faint small" dir="auto"><span class="caption">Like</span> {passage.like}</p>
  {/if}
  {#if !further}
    <div class="row faint small">
      {#if hit.offline}<span class="offline">Offline</span>{/if}
      <span class="grow clip" title={hit.path}><bdi>{hit.sender ?? trail(hit.path, hit.member, hit.title)}</bdi></span>
      {#if hit.copies.length}<span class="fact" title={hit.copies.join('\n')}>
          +{count(hit.copies.length, 'copy', 'copies')}
        </span>{/if}
      {#if hit.messages}<span class="thread fact row" title="The mails of this thread are one hit">
          <MessagesSquareIcon />{count(hit.messages, 'message')}
        </span>{/if}
      <span class="fact">{documentDate(hit)}</span>
    </div>
    {#if hit.passages.length > 1}
      {@render link(more, expanded ? ChevronUpIcon : ChevronDownIcon, () => search.toggle(hit))}
    {/if}
  {/if}
  {#if row.inAll}
    {const all = $derived(row.inAll < MOST_PASSAGES ? `all ${number(row.inAll)}` : `the best ${number(MOST_PASSAGES)}`)}
    {@render link(`Show ${all} passages`, ChevronDownIcon, () => search.wholes.show(hit))}
  {/if}
</div>

<style>
  .hit {
    display: flex;
    flex-direction: column;
    gap: var(--space-half);
    padding: var(--space-1h) var(--space-2);
    border-bottom: var(--hairline);
  }
  .hit:hover {
    background: var(--ground-side);
  }
  .hit[aria-selected='true'] {
    background: var(--accent-wash);
    box-shadow: inset 2px 0 var(--accent);
  }
  .further {
    gap: 0;
    padding-block: var(--space-1);
    padding-left: 40px;
  }
  strong {
    flex: 1 1 auto;
    color: var(--text);
  }
  /* A heading gives way to the title, and the title to a page. */
  .place {
    flex-shrink: 4;
    max-width: 40%;
  }
  .page {
    flex: none;
  }
  .snippet,
  .like {
    display: -webkit-box;
    overflow: hidden;
    color: var(--text-soft);
    overflow-wrap: anywhere;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 5;
    line-clamp: 5;
  }
  .like {
    padding-left: var(--space-1);
    border-left: 2px solid var(--line-strong);
    color: var(--text-faint);
    -webkit-line-clamp: 2;
    line-clamp: 2;
  }
  .weak strong,
  .weak .snippet {
    color: var(--text-faint);
  }
  /* The nearest sentence of a far document is not worth pointing out. */
  .weak :global(mark) {
    background: none;
    color: inherit;
  }
  .fact {
    flex: none;
  }
  .thread {
    --icon: 12px;
    gap: var(--space-half);
  }
  .further .more {
    margin-top: var(--space-half);
  }
  .offline {
    color: var(--warning);
  }
  .more {
    --icon: 12px;
    display: flex;
    align-items: center;
    align-self: start;
    gap: var(--space-half);
    margin-block: -4px -6px;
    color: var(--accent);
    line-height: 24px;
    cursor: pointer;
  }
</style>
