<!-- What describes the document, to read and to correct. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import type { Correction } from '../api/types/Correction';
  import Dialog from '../controls/Dialog.svelte';
  import { correct } from '../state/correcting';
  import type { OpenDocument } from '../state/reader.svelte';
  import { date } from '../text/format';
  import { toCorrection, toFields } from './correction';

  let { document, onclose }: { document: OpenDocument; onclose: () => void } = $props();

  const { id, outline } = untrack(() => document);
  const { corrected, arxiv, isbn } = outline.details;
  const identifiers = Object.entries({ arXiv: arxiv, ISBN: isbn }).filter(([, value]) => value);
  const before = toFields(outline);
  const fields = $state({ ...before });
  let failure: string | null = $state(null);

  async function apply(correction: Correction | null): Promise<void> {
    failure = (await correct(id, correction))?.message ?? null;
    if (failure === null) onclose();
  }

  function save(event: SubmitEvent): void {
    event.preventDefault();
    const correction = toCorrection(before, fields);
    if (Object.values(correction).every((value) => value === null)) onclose();
    else void apply(correction);
  }
</script>

{#snippet name(text: string, field: string, hint: string)}
  <span class="row">
    <span class="grow">
      {text}{#if corrected.includes(field)}<span class="faint">&nbsp;· corrected</span>{/if}
    </span>
    <span class="faint small">{hint}</span>
  </span>
{/snippet}

<Dialog title="Details" {onclose}>
  <form onsubmit={save}>
    <label>
      {@render name('Title', 'title', '')}
      <input class="field" dir="auto" aria-label="Title" autocomplete="off" bind:value={fields.title} />
    </label>
    <label>
      {@render name('Authors', 'author', 'One on each line')}
      <textarea class="field" dir="auto" aria-label="Authors" rows="3" spellcheck="false" bind:value={fields.authors}
      ></textarea>
    </label>
    <label>
      {@render name('Date', 'date', '2024, 2024-01 or 2024-01-31')}
      <input class="field" aria-label="Date" autocomplete="off" bind:value={fields.date} />
    </label>
    <label>
      {@render name('Published in', 'venue', 'A journal, conference or book')}
      <input class="field" dir="auto" aria-label="Published in" autocomplete="off" bind:value={fields.venue} />
    </label>
    <label>
      {@render name('DOI', 'doi', '')}
      <input class="field" aria-label="DOI" autocomplete="off" spellcheck="false" bind:value={fields.doi} />
    </label>
    <label>
      {@render name('Tags', 'tag', 'With commas between them')}
      <input
        class="field"
        dir="auto"
        aria-label="Tags"
        autocomplete="off"
        spellcheck="false"
        bind:value={fields.tags}
      />
    </label>
    {#if date(outline.modified)}
      <p><span class="faint">File modified</span> <span class="selectable">{date(outline.modified, true)}</span></p>
    {/if}
    {#each identifiers as [kind, value] (kind)}
      <p><span class="faint">{kind}</span> <span class="selectable">{value}</span></p>
    {/each}
    {#if failure}<p class="failure" role="alert">{failure}</p>{/if}
    <div class="row">
      <p class="grow faint small">The file is never changed.</p>
      {#if corrected.length}
        <button type="button" class="button" onclick={() => apply(null)}> Undo corrections </button>
      {/if}
      <button class="button primary">Save</button>
    </div>
  </form>
</Dialog>

<style>
  form,
  label {
    display: grid;
    gap: var(--space-1h);
  }
  label {
    gap: var(--space-half);
  }
  textarea {
    resize: none;
  }
</style>
