<script lang="ts">
  import FolderDownIcon from '@lucide/svelte/icons/folder-down';
  import Blank from '../controls/Blank.svelte';
  import { drag } from '../state/drag.svelte';
</script>

<aside aria-label="Drop target" class={{ passed: drag.overBox }}>
  <Blank
    icon={FolderDownIcon}
    title="Drop to add to the library"
    text="Files are read where they are, and never copied or changed."
  />
</aside>

<style>
  aside {
    position: fixed;
    z-index: 2;
    display: flex;
    /* The search box is a target of its own. */
    inset: calc(var(--bar) + var(--space-1)) var(--space-1) var(--space-1);
    border: 1.5px dashed var(--accent);
    border-radius: var(--radius-large);
    background: var(--accent-wash);
    box-shadow: 0 0 0 var(--space-1) var(--ground);
  }
  .passed {
    border-color: var(--line-strong);
    background: var(--ground-side);
  }
</style>
