<!-- Asks for tags to give to some documents, or to take from them. -->
<script lang="ts">
  import { toFailure } from '../api/failure';
  import type { DocumentRef } from '../api/types/DocumentRef';
  import Dialog from '../controls/Dialog.svelte';
  import { listActions } from '../state/listActions.svelte';
  import { count } from '../text/format';

  let { documents, onclose }: { documents: DocumentRef[]; onclose: () => void } = $props();

  let tags = $state('');
  let failure: string | null = $state(null);

  async function apply(event: Event, tagged: boolean): Promise<void> {
    event.preventDefault();
    try {
      await listActions.setTagged(documents, tags.split(/,|\s#/), tagged);
      onclose();
    } catch (error) {
      failure = toFailure(error).message;
    }
  }
</script>

<Dialog title="Tag {count(documents.length, 'document')}" {onclose}>
  <form class="row" onsubmit={(event) => apply(event, true)}>
    <input
      class="field grow"
      aria-label="Tags"
      placeholder="Tags, with commas between them"
      dir="auto"
      autocomplete="off"
      spellcheck="false"
      bind:value={tags}
    />
    <button class="button primary" disabled={!tags.trim()}>Add</button>
    <button type="button" class="button" disabled={!tags.trim()} onclick={(event) => apply(event, false)}>
      Remove
    </button>
  </form>
  {#if failure}<p class="failure" role="alert">{failure}</p>{/if}
  <p class="faint small">
    Tags are kept in the library, and <code>tag:</code> finds them. The files are never changed.
  </p>
</Dialog>
