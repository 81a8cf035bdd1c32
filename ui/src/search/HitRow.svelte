<script lang="ts">
  import ChevronDownIcon from '@lucide/svelte/icons/chevron-down';
  import ChevronUpIcon from '@lucide/svelte/icons/chevron-up';
  import MessagesSquareIcon from '@lucide/svelte/icons/messages-square';
  import CollectedMark from '../collection/CollectedMark.svelte';
  import Spans from '../controls/Spans.svelte';
  import Tags from '../controls/Tags.svelte';
  import { layout } from '../state/layout.svelte';
  import { search } from '../state/search.svelte';
  import { MOST_PASSAGES } from '../state/wholeHits.svelte';
  import { byline, count, documentDate, number, place } from '../text/format';
  import HitAnswer from './HitAnswer.svelte';
  import type { Names } from './names';
  import { rowAttributes } from './rowAttributes';
  import RowButton from './RowButton.svelte';
  import RowIcon from './RowIcon.svelte';
  import { PASSAGES_A_HIT, type Row } from './rows';
  import { fromReason } from './snippets';

  let { row, names }: { row: Row; names: Names } = $props();

  /** How many characters may stand before the match, in three lines and in what is left of one. */
  const LEAD = 90;
  const COMPACT_LEAD = 8;

  const { hit, passage, further } = $derived(row);
  const { compact } = $derived(layout);
  const where = $derived(passage ? place(passage, hit.file_type) : '');
  const by = $derived(hit.sender ?? byline(hit.authors, hit.year));
  /** Unless the list goes by date, a byline's year is enough, and the file's own time is of no interest. */
  const isDated = $derived(
    search.sort === 'date' || search.results?.listed !== undefined || (hit.own_date && (hit.sender || !by)),
  );
  const expanded = $derived(search.expanded.includes(row.key));
  const more = $derived.by(() => {
    if (expanded) return 'Fewer';
    return hit.passages.length < PASSAGES_A_HIT ? `${number(hit.passages.length - 1)} more` : 'More';
  });
</script>

<div
  {...rowAttributes(row.key, () => search.select(row))}
  class={['list-row hit', { further, compact, weak: hit.weak }]}
>
  <div class="row faint">
    <RowIcon key={row.key} type={further ? undefined : hit.file_type} />
    {#if !further}<strong class="clip" dir="auto" title="{hit.title}&#10;{hit.path}">{names.lead}</strong>{/if}
    {#if compact}
      <span class="gist clip small" dir="auto"><Spans spans={fromReason(passage?.snippet ?? [], COMPACT_LEAD)} /></span>
    {/if}
    {#if !further}<Tags tags={hit.tags} />{/if}
    {#if where !== hit.title && (!compact || passage?.page)}
      <span class="place clip small figures" dir="auto">{where}</span>
    {/if}
    <CollectedMark id={hit.id} passage={passage?.index} />
  </div>
  {#if passage && !compact}
    <HitAnswer {passage} />
    <p class="snippet" dir="auto"><Spans spans={fromReason(passage.snippet, LEAD)} /></p>
    {#if passage.like && search.like?.whole}
      <p class="like clip faint small" dir="auto"><span class="caption">Like</span> {passage.like}</p>
    {/if}
  {/if}
  {#if !further && !compact}
    <div class="facts row faint small">
      {#if hit.offline}<span class="offline">Offline</span>{/if}
      <span class="grow clip" title={[...hit.authors, hit.path].join('\n')}>
        <bdi>{hit.sender ?? [by, names.rest].filter(Boolean).join(' · ')}</bdi>
      </span>
      {#if hit.copies.length}<span class="fact" title={hit.copies.join('\n')}>
          +{count(hit.copies.length, 'copy', 'copies')}
        </span>{/if}
      {#if hit.messages}<span class="thread fact row" title="The mails of this thread are one hit">
          <MessagesSquareIcon />{count(hit.messages, 'message')}
        </span>{/if}
      {#if isDated}
        <span class="fact">{documentDate(hit)}</span>
      {/if}
      {#if hit.passages.length > 1}
        <RowButton title="{expanded ? 'Fewer' : 'More'} passages" act={() => search.toggle(hit)}>
          <span class="more row">
            {more}{#if expanded}<ChevronUpIcon />{:else}<ChevronDownIcon />{/if}
          </span>
        </RowButton>
      {/if}
    </div>
  {/if}
  {#if row.inAll}
    {const all = $derived(row.inAll < MOST_PASSAGES ? `all ${number(row.inAll)}` : `the best ${number(MOST_PASSAGES)}`)}
    <RowButton title="More passages" act={() => search.wholes.show(hit)}>
      <span class="more row small">Show {all} passages<ChevronDownIcon /></span>
    </RowButton>
  {/if}
</div>

<style>
  .hit {
    display: flex;
    flex-direction: column;
    gap: 2px;
    padding-block: var(--space-1);
    line-height: 18px;
  }
  .compact {
    padding-block: 5px;
  }
  .further:not(.compact) {
    padding-left: 40px;
  }
  strong {
    flex: 1 1 auto;
    color: var(--text);
  }
  .compact strong {
    flex: none;
    width: 45%;
  }
  .gist {
    flex: 1;
  }
  .place {
    flex: none;
    max-width: 32%;
  }
  .further:not(.compact) .place {
    flex: 1;
    max-width: none;
  }
  .snippet {
    display: -webkit-box;
    overflow: hidden;
    color: var(--text-faint);
    overflow-wrap: anywhere;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 3;
    line-clamp: 3;
  }
  .snippet:not(:has(:global(.meaning))) {
    color: var(--text-soft);
  }
  .like {
    padding-left: var(--space-1);
    border-left: 2px solid var(--line-strong);
  }
  .weak strong,
  .weak.hit .snippet {
    color: var(--text-faint);
  }
  /* A sentence fills most of a snippet, so here it stands out by its colour alone. */
  .hit :global(mark.meaning:not(.word, .answer)) {
    background: none;
  }
  /* The nearest sentence of a far document is not worth pointing out. */
  .weak :global(mark) {
    background: none;
    color: inherit;
  }
  .facts,
  .more {
    --icon: 12px;
  }
  .fact {
    flex: none;
  }
  .thread {
    gap: var(--space-half);
  }
  .offline {
    color: var(--warning);
  }
  .more {
    gap: 2px;
    color: var(--accent);
  }
</style>
