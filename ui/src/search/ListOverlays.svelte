<!-- The menu and the dialog of a list. They stand outside it, since the reader can put the list away. -->
<script lang="ts">
  import ContextMenu from '../controls/ContextMenu.svelte';
  import { listActions } from '../state/listActions.svelte';
  import TagDialog from './TagDialog.svelte';
</script>

{#if listActions.menu}
  <ContextMenu label="Actions" {...listActions.menu} onclose={() => (listActions.menu = null)} />
{/if}
{#if listActions.tagging}<TagDialog documents={listActions.tagging} onclose={() => (listActions.tagging = null)} />{/if}
