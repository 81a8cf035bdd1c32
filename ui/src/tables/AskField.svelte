<!-- The head of the next column. A pasted list of questions becomes a column for each line. -->
<script lang="ts">
  import type { OpenTable } from '../state/openTable.svelte';
  import { watch } from '../state/watch.svelte';
  import { matches } from '../text/keys';
  import { ASK_FIELD, focusGrid } from './keys';

  let { table }: { table: OpenTable } = $props();

  let field: HTMLInputElement;
  let question = $state('');

  // A new column pushes the field aside, and the next question is typed into it.
  watch(
    () => table.value.columns.length,
    () => document.activeElement === field && reveal(),
  );

  function reveal(): void {
    field.parentElement?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
  }

  async function ask(): Promise<void> {
    const asked = question.trim();
    question = '';
    if (asked && !(await table.ask([asked]))) question ||= asked;
  }

  function act(event: KeyboardEvent): void {
    if (matches('Enter', event)) void ask();
    else if (matches('Escape', event) || matches('ArrowDown', event)) focusGrid();
    else return;
    event.preventDefault();
  }

  function pasteLines(event: ClipboardEvent): void {
    const lines = event.clipboardData?.getData('text/plain').split('\n') ?? [];
    const questions = lines.map((line) => line.trim()).filter(Boolean);
    if (questions.length < 2) return;
    event.preventDefault();
    void table.ask(questions);
  }
</script>

<div class="ask row grow" role="columnheader">
  <span class="unseen">Next question</span>
  <input
    bind:this={field}
    id={ASK_FIELD}
    class="field grow"
    aria-label="Ask a question"
    placeholder={table.value.columns.length ? '+ Ask a question' : 'Ask a question, such as “Which law governs it?”'}
    dir="auto"
    autocomplete="off"
    bind:value={question}
    onfocus={reveal}
    onkeydown={act}
    onpaste={pasteLines}
  />
</div>

<style>
  .ask {
    position: relative;
    padding: 0 var(--space-1);
  }
  /* A question needs more room than the field has while it waits. */
  .ask:focus-within {
    flex: 1 0 min(360px, 100cqw - var(--names) - var(--space-2));
    background: var(--ground-side);
    /* It reaches past the head, and carries the head's line on. */
    box-shadow: 0 1px var(--line-strong);
  }
  .field {
    width: 0;
    max-width: 480px;
    height: var(--space-4);
  }
  .field:placeholder-shown:not(:focus, :hover) {
    border-color: transparent;
    background: none;
  }
</style>
