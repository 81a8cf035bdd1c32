<script lang="ts">
  import FolderIcon from '@lucide/svelte/icons/folder';
  import TableIcon from '@lucide/svelte/icons/table-2';
  import Page from '../pages/Page.svelte';
  import Section from '../pages/Section.svelte';
  import { library } from '../state/library.svelte';
  import { tables } from '../state/tables.svelte';
  import { count } from '../text/format';
  import { describeScope } from './origin';

  const all = $derived(tables.all.value ?? []);
  const folders = $derived(library.sources.filter((source) => source.is_folder && source.documents));

  tables.all.load();
</script>

<Page
  title="Tables"
  lead="Ask many documents the same questions. Each document is a row, each question a column, and each cell quotes the place that answers it."
  failure={tables.all.failure}
>
  {#if all.length}
    <Section title="Your tables">
      <ul>
        {#each all as table (table.id)}
          <li>
            <button class="entry row" onclick={() => tables.open(table)}>
              <TableIcon />
              <span class="words grow">
                <strong class="clip" dir="auto">{table.name}</strong>
                <span class="clip faint small">{describeScope(table.search)}</span>
              </span>
              <span class="faint small figures">{count(table.columns.length, 'question')}</span>
            </button>
          </li>
        {/each}
      </ul>
    </Section>
  {/if}
  <Section title="New table">
    <ul>
      {#each folders as { id, name, path, documents } (id)}
        <li class="entry row">
          <FolderIcon />
          <span class="grow clip" dir="auto" title={path}>{name}</span>
          <span class="faint small figures">{count(documents, 'document')}</span>
          <button class="button" aria-label="Make a table of {name}" onclick={() => tables.makeFrom({ folder: path })}>
            Make a table
          </button>
        </li>
      {/each}
    </ul>
    <p class="faint">
      To ask fewer documents, search for them or open their folder, and choose “Table” below the list.
    </p>
  </Section>
</Page>

<style>
  .entry {
    gap: var(--space-1h);
    width: 100%;
    min-height: var(--bar);
    padding: var(--space-1);
    border-bottom: var(--hairline);
    border-radius: 0;
  }
  button.entry:hover {
    background: var(--ground-side);
  }
  .entry > :global(.lucide) {
    color: var(--text-faint);
  }
  .words {
    display: flex;
    flex-direction: column;
  }
  p {
    padding: var(--space-1h) var(--space-1);
  }
</style>
