<!-- The folders of a source. The selected one is listed below, and is the scope of what is typed next. -->
<script lang="ts">
  import ChevronDownIcon from '@lucide/svelte/icons/chevron-down';
  import ChevronRightIcon from '@lucide/svelte/icons/chevron-right';
  import FolderIcon from '@lucide/svelte/icons/folder';
  import { VList, type VListHandle } from 'virtua/svelte';
  import { NO_FILTERS } from '../search/filters';
  import { folderTree } from '../state/folderTree.svelte';
  import { navigation } from '../state/navigation.svelte';
  import { watch } from '../state/watch.svelte';
  import { number } from '../text/format';
  import { folderOf, isWithin } from '../text/paths';
  import { toLines, type TreeLine } from './tree';

  let { source, folder }: { source: string; folder: string } = $props();

  const LINE_HEIGHT = 28;
  const STEPS: Record<string, number> = {
    ArrowDown: 1,
    ArrowUp: -1,
    PageDown: 5,
    PageUp: -5,
    Home: -Infinity,
    End: Infinity,
  };

  let tree: VListHandle | undefined = $state();
  const lines = $derived(toLines(source, folderTree.contents, (path) => folderTree.open.includes(path)));
  const at = $derived(lines.findIndex(({ path }) => path === folder));

  // This goes first, or it would count again the folders that `reveal` has just asked for.
  watch(
    () => source,
    () => folderTree.countAgain(source),
  );
  watch(
    () => folder,
    () => folderTree.reveal(source, folder),
  );
  watch(
    () => at,
    () => at >= 0 && tree?.scrollToIndex(at, { align: 'nearest' }),
  );

  function select(path: string | undefined): void {
    if (path && path !== folder) navigation.edit({ filters: { ...NO_FILTERS, within: [path] } });
  }

  function toggle({ path, open }: TreeLine): void {
    if (open && isWithin(folder, path)) select(path);
    if (open && path !== source) folderTree.fold(path);
    else if (open === false) folderTree.unfold(path);
  }

  function pressed(event: KeyboardEvent): void {
    const [line, step] = [lines[at], STEPS[event.key]];
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (step) select(lines[Math.max(0, Math.min(at + step, lines.length - 1))]?.path);
    else if (event.key === 'Enter') navigation.focusBox();
    else if (event.key === 'ArrowRight' && line?.open) select(lines[at + 1]?.path);
    else if (event.key === 'ArrowRight' && line) toggle(line);
    else if (event.key === 'ArrowLeft' && line?.open) toggle(line);
    else if (event.key === 'ArrowLeft' && line?.depth) select(folderOf(folder));
    else return;
    event.preventDefault();
  }
</script>

{#if lines[0]?.has_folders}
  <div class="tree" style:--line-height="{LINE_HEIGHT}px" style:--lines={lines.length}>
    <VList
      bind:this={tree}
      data={lines}
      itemSize={LINE_HEIGHT}
      keepMounted={at < 0 ? [] : [at]}
      role="tree"
      tabindex={0}
      aria-label="Folders"
      aria-activedescendant={at < 0 ? undefined : `folder-${at}`}
      onkeydown={pressed}
    >
      {#snippet children(line, index)}
        <!-- The tree has the focus and handles the keys. -->
        <!-- svelte-ignore a11y_click_events_have_key_events, a11y_interactive_supports_focus -->
        <div
          id="folder-{index}"
          class="line row"
          role="treeitem"
          aria-level={line.depth + 1}
          aria-posinset={line.position}
          aria-setsize={line.siblings}
          aria-expanded={line.open}
          aria-selected={index === at}
          title={line.path}
          style:--depth={line.depth}
          onclick={() => select(line.path)}
          ondblclick={() => toggle(line)}
        >
          {#if line.depth}
            <span
              role="presentation"
              class="twist"
              ondblclick={(event) => event.stopPropagation()}
              onclick={(event) => {
                event.stopPropagation();
                toggle(line);
              }}
            >
              {#if line.open}<ChevronDownIcon />{:else if line.has_folders}<ChevronRightIcon />{/if}
            </span>
          {/if}
          <FolderIcon />
          <span class="name grow clip" dir="auto">{line.name}</span>
          <span class="small figures">{number(line.documents)}</span>
        </div>
      {/snippet}
    </VList>
  </div>
{/if}

<style>
  .tree {
    box-sizing: content-box;
    flex: none;
    height: calc(var(--lines) * var(--line-height));
    max-height: 34%;
    padding: var(--space-half) var(--space-1);
    border-bottom: var(--hairline);
  }
  .tree > :global(:focus-visible) {
    outline: 0;
  }
  .line {
    height: var(--line-height);
    padding: 0 var(--space-1) 0 calc(var(--space-1) + max(var(--depth) - 1, 0) * var(--space-2));
    border-radius: var(--radius);
    color: var(--text-faint);
  }
  .line:hover {
    background: var(--ground-side);
  }
  .line[aria-selected='true'] {
    background: var(--accent-wash);
    color: var(--accent);
  }
  .tree:has(:global(:focus-visible)) .line[aria-selected='true'] {
    outline: 2px solid var(--accent);
    outline-offset: -2px;
  }
  .name {
    color: var(--text);
  }
  .twist {
    --icon: 14px;
    display: grid;
    flex: none;
    place-items: center;
    width: 24px;
    height: 100%;
    margin: 0 -4px;
  }
</style>
