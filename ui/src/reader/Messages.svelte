<!-- Other mails of the conversation. Choosing one puts it on show. -->
<script lang="ts">
  import type { Message } from '../api/types/Message';
  import Spans from '../controls/Spans.svelte';
  import { reader } from '../state/reader.svelte';
  import { count, date } from '../text/format';
  import { reflowed } from './blocks';

  interface Props {
    side: 'earlier' | 'later';
    messages: Message[];
    /** How many there are on this side, listed or not. */
    total: number;
    query: string;
  }
  let { side, messages, total, query }: Props = $props();

  function nameOf(sender: string | null): string {
    return sender?.replace(/\s*<[^<>]*>/g, '') || (sender ?? 'Unknown sender');
  }
</script>

{#if messages.length}
  <div class={side} data-chrome>
    <p class="caption">
      {#if total > messages.length}{messages.length} of{/if}
      {count(total, `${side} message`)}
    </p>
    <ul aria-label="{side === 'earlier' ? 'Earlier' : 'Later'} messages">
      {#each messages as { id, sender, date: sent, excerpt, at } (id.document)}
        <li>
          <button title="Read this message" onclick={() => reader.visit(id, at, { query })}>
            <span class="row">
              <strong class="grow clip" dir="auto">{nameOf(sender)}</strong>
              <span class="faint">{date(sent, true)}</span>
            </span>
            <span class="excerpt" dir="auto"><Spans spans={reflowed(excerpt)} /></span>
          </button>
        </li>
      {/each}
    </ul>
  </div>
{/if}

<style>
  div {
    font-size: 0.87em;
    line-height: 1.5;
  }
  .earlier {
    margin-bottom: var(--space-3);
  }
  .later {
    margin-top: var(--space-4);
  }
  button {
    width: 100%;
    margin-top: var(--space-1);
    padding: var(--space-1) var(--space-1h);
    border: var(--hairline);
    background: var(--ground-side);
    cursor: pointer;
  }
  button:hover {
    border-color: var(--line-field);
  }
  .excerpt {
    display: block;
    color: var(--text-soft);
    overflow-wrap: anywhere;
    white-space: pre-line;
  }
</style>
