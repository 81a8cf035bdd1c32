<!-- What can be done with a collection as a whole. -->
<script lang="ts">
  import EllipsisIcon from '@lucide/svelte/icons/ellipsis';
  import PlusIcon from '@lucide/svelte/icons/plus';
  import type { Collection } from '../api/types/Collection';
  import Dialog from '../controls/Dialog.svelte';
  import ExportButtons from '../controls/ExportButtons.svelte';
  import Menu from '../controls/Menu.svelte';
  import { FIRST_COLLECTION, nameOf, quotes } from '../state/quotes.svelte';
  import { count } from '../text/format';
  import NameDialog from './NameDialog.svelte';

  let { collection }: { collection: Collection } = $props();

  let asking: 'new' | 'rename' | 'remove' | null = $state(null);

  function onclose(): void {
    asking = null;
  }

  function remove(): void {
    void quotes.removeCollection(collection);
    onclose();
  }
</script>

<div class="actions">
  <button class="button quiet" aria-label="New collection" title="New collection" onclick={() => (asking = 'new')}>
    <PlusIcon />New
  </button>
  {#if collection.quotes}<ExportButtons
      what="collection"
      scope={count(collection.quotes, 'quote')}
      save={(choice) => quotes.export(collection, choice)}
    />{/if}
  <Menu
    icon={EllipsisIcon}
    label="Options for the collection"
    items={() => [
      { label: 'Rename…', run: () => (asking = 'rename') },
      ...(collection.id === FIRST_COLLECTION ? [] : [{ label: 'Remove…', run: () => (asking = 'remove') }]),
    ]}
  />
</div>
{#if asking === 'remove'}
  <Dialog title="Remove {nameOf(collection)}?" {onclose}>
    <p>
      {collection.quotes ? `Its ${count(collection.quotes, 'quote')} and their notes go with it.` : 'It is empty.'}
      This cannot be undone.
    </p>
    <div class="row">
      <span class="grow"></span>
      <button class="button" onclick={onclose}>Keep</button>
      <button class="button danger" onclick={remove}>Remove collection</button>
    </div>
  </Dialog>
{:else if asking}
  <NameDialog collection={asking === 'new' ? null : collection} {onclose} />
{/if}

<style>
  .actions {
    display: flex;
    flex: none;
  }
</style>
