<!-- Places in the document, to go down with the arrows. Only those near the view exist. -->
<script lang="ts" generics="Item">
  import type { Snippet } from 'svelte';
  import { Virtualizer, type VirtualizerHandle } from 'virtua/svelte';
  import { reader } from '../state/reader.svelte';
  import { sidePanel } from '../state/sidePanel.svelte';
  import { watch } from '../state/watch.svelte';

  interface Props {
    label: string;
    items: Item[];
    /** The position of the chosen one, or -1. */
    current: number;
    height: number;
    level?: (item: Item) => number;
    onchoose: (item: Item, position: number) => void;
    row: Snippet<[Item]>;
  }
  let { label, items, current, height, level, onchoose, row }: Props = $props();

  const id = $props.id();
  const STEPS: Record<string, number> = {
    ArrowDown: 1,
    ArrowUp: -1,
    PageDown: 10,
    PageUp: -10,
    End: Infinity,
    Home: -Infinity,
  };

  let list: VirtualizerHandle;

  watch(
    () => current,
    () => current >= 0 && list.scrollToIndex(current, { align: 'nearest' }),
  );

  function choose(position: number): void {
    const within = Math.max(0, Math.min(position, items.length - 1));
    if (items[within] !== undefined) onchoose(items[within], within);
  }

  function pressed(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const step = STEPS[event.key];
    if (step) choose(current + step);
    else if (event.key === 'Enter') {
      choose(current);
      reader.entering = true;
    } else return;
    event.preventDefault();
  }
</script>

<div
  class="pane"
  role="tree"
  tabindex="0"
  aria-label={label}
  aria-activedescendant={current < 0 ? undefined : `${id}-${current}`}
  onkeydown={pressed}
  {@attach sidePanel.enter}
>
  <Virtualizer bind:this={list} data={items} itemSize={height} keepMounted={current < 0 ? [] : [current]}>
    {#snippet children(item, position)}
      <!-- The list has the focus, and takes the keys. -->
      <!-- svelte-ignore a11y_click_events_have_key_events, a11y_interactive_supports_focus -->
      <div
        id="{id}-{position}"
        role="treeitem"
        aria-level={level?.(item) ?? 1}
        aria-selected={position === current}
        style:height="{height}px"
        onclick={() => choose(position)}
      >
        {@render row(item)}
      </div>
    {/snippet}
  </Virtualizer>
</div>

<style>
  .pane {
    flex: 1;
    min-height: 0;
    padding: 0 var(--space-1);
    overflow: hidden auto;
    overflow-anchor: none;
  }
  .pane[aria-activedescendant]:focus-visible {
    outline: none;
  }
  [role='treeitem'] {
    padding: var(--space-half) var(--space-1);
    overflow: hidden;
    border-radius: var(--radius);
  }
  [role='treeitem']:hover {
    background: var(--ground-hover);
  }
  [role='treeitem'][aria-selected='true'] {
    background: var(--ground-pressed);
  }
  .pane:focus-visible [aria-selected='true'] {
    outline: 2px solid var(--accent);
    outline-offset: -2px;
  }
</style>
