<script lang="ts">
  import FolderOpenIcon from '@lucide/svelte/icons/folder-open';
  import SquareArrowOutUpRightIcon from '@lucide/svelte/icons/square-arrow-out-up-right';
  import type { Duplicate } from '../api/types/Duplicate';
  import type { DuplicateGroup } from '../api/types/DuplicateGroup';
  import IconButton from '../controls/IconButton.svelte';
  import TypeIcon from '../controls/TypeIcon.svelte';
  import { duplicates } from '../state/duplicates.svelte';
  import { date } from '../text/format';
  import { folderOf, nameOf } from '../text/paths';
  import { counterpart } from './groups';

  let { group, file }: { group: DuplicateGroup; file: Duplicate } = $props();

  const name = $derived(nameOf(file));
  const first = $derived(counterpart(group, file));
  const sameAge = $derived(group.identical && group.files.at(-1)?.date === file.date);
  const where = $derived(file.member === null ? folderOf(file.path) : `${file.path} › ${file.member}`);
</script>

<div class="file row faint">
  <TypeIcon type={file.file_type} />
  <div class="grow">
    <p class="name clip" dir="auto" title={name}>{name}</p>
    <p class="where clip small" title={where}><bdi>{where}</bdi></p>
  </div>
  <span class="small figures" title={date(file.date, true)}>{date(file.date)}</span>
  <div class="verdict">
    {#if first}
      <button
        class="button"
        aria-label="Compare {name} with the {group.alike ? 'first' : 'newest'}"
        onclick={() => duplicates.compare(file, first)}
      >
        Compare
      </button>
    {:else if file.newest && !sameAge}
      <span class="newest small">Newest</span>
    {:else if !group.identical && !group.alike}
      <span class="small">Its copy</span>
    {/if}
  </div>
  <div class="actions">
    <IconButton icon={FolderOpenIcon} label="Show {name} in folder" onclick={() => duplicates.reveal(file)} />
    <IconButton icon={SquareArrowOutUpRightIcon} label="Open {name}" onclick={() => duplicates.open(file)} />
  </div>
</div>

<style>
  .file {
    height: var(--line-height);
    padding-right: var(--space-1);
    border-bottom: var(--hairline);
  }
  .name {
    color: var(--text);
  }
  /* Copies differ in the last folders of their paths, so the start gives way. */
  .where {
    direction: rtl;
  }
  .verdict {
    flex: none;
    width: 88px;
    text-align: center;
  }
  .newest {
    padding: 3px 10px;
    border-radius: 12px;
    background: var(--accent-wash);
    color: var(--accent);
  }
  .actions {
    display: flex;
  }
</style>
