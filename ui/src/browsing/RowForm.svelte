<!-- Corrects a document's title, authors and date, over its row. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import { toCorrection, toFields } from '../reader/correction';
  import { browsing } from '../state/browsing.svelte';
  import { correct } from '../state/correcting';
  import type { OpenDocument } from '../state/reader.svelte';
  import { matches } from '../text/keys';

  /** `top` is the row's, in pixels from the top of the list. */
  let { document, top, onclose }: { document: OpenDocument; top: number; onclose: () => void } = $props();

  const { id, outline } = untrack(() => document);
  const before = { ...toFields(outline), authors: outline.details.authors.join('; ') };
  const fields = $state({ ...before });
  let failure: string | null = $state(null);
  let height = $state(0);

  function close(): void {
    window.document.getElementById('hits')?.focus();
    onclose();
  }

  async function save(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    const correction = toCorrection(before, fields);
    const isChanged = Object.values(correction).some((value) => value !== null);
    failure = isChanged ? ((await correct(id, correction))?.message ?? null) : null;
    if (failure !== null) return;
    browsing.libraryChanged();
    close();
  }

  function closeOnEscape(event: KeyboardEvent): void {
    if (!matches('Escape', event)) return;
    event.preventDefault();
    close();
  }

  function enter(field: HTMLInputElement): void {
    field.focus();
    field.select();
  }
</script>

<form
  class="small"
  aria-label="Correct the details"
  style:top="clamp(0px, {top}px, 100% - {height}px)"
  bind:offsetHeight={height}
  onsubmit={save}
  onkeydowncapture={closeOnEscape}
>
  <label class="row">
    <span class="faint">Title</span>
    <input class="field grow" dir="auto" autocomplete="off" bind:value={fields.title} {@attach enter} />
  </label>
  <label class="row">
    <span class="faint">Authors</span>
    <input
      class="field grow"
      dir="auto"
      autocomplete="off"
      spellcheck="false"
      placeholder="With ; between them"
      bind:value={fields.authors}
    />
  </label>
  <div class="row">
    <label class="row grow">
      <span class="faint">Date</span>
      <input
        class="field grow"
        autocomplete="off"
        placeholder="YYYY-MM-DD"
        title="A year, month or day"
        size="4"
        bind:value={fields.date}
      />
    </label>
    <button class="button primary">Save</button>
    <button type="button" class="button" onclick={close}>Cancel</button>
  </div>
  {#if failure}<p class="failure" role="alert">{failure}</p>{/if}
</form>

<style>
  form {
    position: absolute;
    z-index: 1;
    inset-inline: 0;
    display: flex;
    flex-direction: column;
    gap: var(--space-half);
    padding: var(--space-1) var(--space-1h) var(--space-1) var(--space-2);
    border-block: 1px solid var(--line-strong);
    background: var(--ground-raised);
    box-shadow: var(--shadow);
  }
  span {
    flex: none;
    width: var(--space-6);
  }
</style>
