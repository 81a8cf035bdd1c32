<!-- The groups and their files. Only those near the view exist. -->
<script lang="ts">
  import { VList, type VListHandle } from 'virtua/svelte';
  import { duplicates } from '../state/duplicates.svelte';
  import { watch } from '../state/watch.svelte';
  import { number } from '../text/format';
  import FileRow from './FileRow.svelte';
  import { kindOf, toLines } from './groups';

  /** Headings and files alike, so that a place in the list is known without measuring. */
  const LINE_HEIGHT = 52;

  const NOUNS = { identical: 'identical files', versions: 'versions', alike: 'alike, with other names or amounts' };

  let list: VListHandle;
  const lines = $derived(toLines(duplicates.groups));

  watch(
    () => `${duplicates.kind} ${duplicates.name}`,
    (_, before) => list.scrollTo(before === undefined ? duplicates.offset : 0),
  );
</script>

<div class="list" style:--line-height="{LINE_HEIGHT}px">
  <VList bind:this={list} data={lines} itemSize={LINE_HEIGHT} onscroll={(offset) => (duplicates.offset = offset)}>
    {#snippet children({ group, file })}
      {#if file}
        <FileRow {group} {file} />
      {:else}
        <h3>
          <span class="clip" dir="auto">{group.files[0]?.title}</span>
          <span class="kind faint small">
            {number(group.files.length)}
            {NOUNS[kindOf(group)]}
          </span>
        </h3>
      {/if}
    {/snippet}
  </VList>
</div>

<style>
  .list {
    flex: 1;
    min-height: 0;
  }
  h3 {
    display: flex;
    align-items: baseline;
    gap: var(--space-1);
    height: var(--line-height);
    padding-top: var(--space-3);
    border-bottom: var(--hairline);
  }
  .kind {
    flex: none;
    font-weight: normal;
  }
</style>
