<!-- Names a new collection, or renames one. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import { toFailure } from '../api/failure';
  import type { Collection } from '../api/types/Collection';
  import Dialog from '../controls/Dialog.svelte';
  import { quotes } from '../state/quotes.svelte';

  interface Props {
    collection: Collection | null;
    onnamed?: (collection: Collection) => unknown;
    onclose: () => void;
  }
  let { collection, onnamed, onclose }: Props = $props();

  let name = $state(untrack(() => collection?.name ?? ''));
  let failure: string | null = $state(null);

  async function save(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    try {
      const named = await quotes.name(collection, name);
      onnamed?.(named);
      onclose();
    } catch (error) {
      failure = toFailure(error).message;
    }
  }
</script>

<Dialog title={collection ? 'Rename the collection' : 'New collection'} {onclose}>
  <form class="row" onsubmit={save}>
    <input
      class="field grow"
      aria-label="Name"
      placeholder="A matter, a chapter, a story"
      dir="auto"
      aria-invalid={failure !== null}
      bind:value={name}
      onfocus={({ currentTarget }) => currentTarget.select()}
    />
    <button class="button primary" disabled={!name.trim()}>{collection ? 'Rename' : 'Create'}</button>
  </form>
  {#if failure}<p class="failure" role="alert">{failure}</p>{/if}
</Dialog>
