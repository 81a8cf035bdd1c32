<!-- What stands in place of the cells while a table has no rows, or no questions. -->
<script lang="ts">
  import FilesIcon from '@lucide/svelte/icons/files';
  import ListFilterIcon from '@lucide/svelte/icons/list-filter';
  import MessageCircleQuestionMarkIcon from '@lucide/svelte/icons/message-circle-question-mark';
  import Blank from '../controls/Blank.svelte';
  import Waiting from '../controls/Waiting.svelte';
  import type { OpenTable } from '../state/openTable.svelte';
  import { tables } from '../state/tables.svelte';
  import { count } from '../text/format';
  import { focusGrid } from './keys';
  import { othersWithQuestions, questionsOf } from './reuse';

  let { table }: { table: OpenTable } = $props();

  const MOST_OFFERS = 5;
  const { ids, value, status } = $derived(table);
  const others = $derived(othersWithQuestions(tables.all.value, value).slice(0, MOST_OFFERS));

  function reuse(questions: string[]): void {
    focusGrid();
    void table.ask(questions);
  }
</script>

{#if !ids || !status}
  {#if !table.failure}<div class="empty"><Waiting title="Finding the documents" /></div>{/if}
{:else if !ids.length}
  <div class="empty">
    {#if status.total}
      <Blank icon={ListFilterIcon} title="No row passes the filter" />
    {:else}
      <Blank
        icon={FilesIcon}
        title="No documents in this table"
        text={value.search
          ? 'Those that match join it as soon as they are read.'
          : 'Its documents have left the library. They come back with your decisions when you add them again.'}
      />
    {/if}
  </div>
{:else if !value.columns.length}
  <div class="empty beside">
    <Blank
      icon={MessageCircleQuestionMarkIcon}
      title="What do you want to know of each document?"
      text="Type a question above, or paste a list of them. Kindred suggests the place that answers it, and you decide."
    >
      {#if others.length}<span class="caption">Or use the questions of</span>{/if}
      {#each others as other (other.id)}
        <button class="button" onclick={() => reuse(questionsOf(other))}>
          <bdi class="clip">{other.name}</bdi>
          <span class="faint small">{count(other.columns.length, 'question')}</span>
        </button>
      {/each}
    </Blank>
  </div>
{/if}

<style>
  /* The grid beneath it still scrolls. */
  .empty {
    position: absolute;
    inset: var(--head-height) 0 0;
    display: flex;
    overflow: hidden;
    pointer-events: none;
  }
  .beside {
    left: var(--names);
  }
  .button {
    max-width: 100%;
    pointer-events: auto;
  }
</style>
