<!-- A note's text in its styles, with its links and tags to follow. -->
<script lang="ts">
  import Spans from '../controls/Spans.svelte';
  import NoteLink from './NoteLink.svelte';
  import { runsOf, styleOf, type StyledSpan } from './styles';

  let { spans }: { spans: StyledSpan[] } = $props();
</script>

{#snippet styled(spans: StyledSpan[])}
  {#each spans as span, index (index)}
    <span class={span.styles?.map(({ style }) => `is-${style}`)} style:--depth={styleOf(span, 'nested')?.value}>
      <Spans spans={[span]} />
    </span>
  {/each}
{/snippet}

{#if spans.some(({ styles }) => styles)}
  {#each runsOf(spans, (span) => styleOf(span, 'link', 'tag')) as [link, own], index (index)}
    {#if link}
      <NoteLink tag={link.style === 'tag'} target={link.value} from={link.start[0]}>{@render styled(own)}</NoteLink>
    {:else}
      {@render styled(own)}
    {/if}
  {/each}
{:else}
  <Spans {spans} />
{/if}

<style>
  .is-strong {
    font-weight: var(--strong);
  }
  .is-emphasis {
    font-style: italic;
  }
  .is-struck {
    text-decoration: line-through;
  }
  /* Yellow is for what matches. */
  .is-highlight {
    background: var(--added-word);
  }
  .is-code {
    border-radius: 3px;
    background: var(--ground-pressed);
    font-family: var(--font-mono);
    font-size: 0.87em;
  }
  .is-addresses {
    color: var(--text-faint);
    font-size: 0.82em;
  }
  .is-nested {
    margin-inline-start: calc(var(--depth) * 1.4em);
  }
  .is-task,
  .is-done {
    display: inline-block;
    width: 1.1em;
    overflow: hidden;
    color: var(--text-faint);
    letter-spacing: 1em;
    vertical-align: bottom;
    white-space: nowrap;
  }
  .is-task::before {
    content: '☐';
  }
  .is-done::before {
    content: '☑';
  }
</style>
