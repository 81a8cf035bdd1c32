<!-- A work with authors goes by its title, and any other file by its name. -->
<script lang="ts">
  import PencilIcon from '@lucide/svelte/icons/pencil';
  import type { FolderEntry } from '../api/types/FolderEntry';
  import CollectedMark from '../collection/CollectedMark.svelte';
  import Tags from '../controls/Tags.svelte';
  import RowButton from '../search/RowButton.svelte';
  import RowIcon from '../search/RowIcon.svelte';
  import { hitKey } from '../search/rows';
  import { browsing } from '../state/browsing.svelte';
  import { layout } from '../state/layout.svelte';
  import { listActions } from '../state/listActions.svelte';
  import { byline, documentDate } from '../text/format';
  import { fileName, foldersBetween, nameOf } from '../text/paths';

  interface Props {
    entry: FolderEntry;
    index: number;
    folder: string;
    /** Whether its title tells it from the others. */
    isTitled: boolean;
  }
  let { entry, index, folder, isTitled }: Props = $props();

  const { path, member, title, authors } = $derived(entry);
  const name = $derived(nameOf(entry));
  const lead = $derived(authors.length && isTitled ? title : name);
  const year = $derived(entry.own_date ? Number.parseInt(entry.own_date) : null);
  const about = $derived([byline(authors, year), !lead.startsWith(title) && title].filter(Boolean).join(' · '));
  const steps = $derived([...foldersBetween(folder, path), ...(member || lead !== name ? [fileName(path)] : [])]);

  function correct(): void {
    browsing.select(index);
    listActions.correct();
  }
</script>

<div class="row">
  <RowIcon key={hitKey(entry)} type={entry.file_type} />
  <span class="name grow clip" dir="auto" title="{title}&#10;{path}">{lead}</span>
  <Tags tags={entry.tags} />
  <CollectedMark id={entry.id} />
  <span class="edit"><RowButton title="Correct the details" act={correct}><PencilIcon /></RowButton></span>
  {#if layout.compact && authors.length}
    <span class="by clip small" dir="auto">{byline(authors, year)}</span>
  {:else if !authors.length || year === null}
    <span class="fact small figures">{documentDate(entry)}</span>
  {/if}
</div>
{#if !layout.compact}
  <div class="below row small">
    <span class="grow clip" dir="auto" title={authors.join('\n')}>{about || entry.file_type.toUpperCase()}</span>
    <span class="place clip"><bdi>{steps.join(' › ')}</bdi></span>
  </div>
{/if}

<style>
  .name {
    color: var(--text);
  }
  .fact {
    flex: none;
  }
  .by {
    flex: none;
    max-width: 35%;
  }
  .edit {
    --icon: 14px;
    display: none;
  }
  :global([role='option']:is(:hover, [aria-current])) .edit {
    display: flex;
  }
  .below {
    padding-left: var(--space-3);
  }
  /* The file's place gives way to the authors and the year. */
  .below .grow {
    flex: 1 1 auto;
  }
  .place {
    flex-shrink: 1000;
    max-width: 45%;
  }
</style>
