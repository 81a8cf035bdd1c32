<script lang="ts">
  import DropVeil from './frame/DropVeil.svelte';
  import Frame from './frame/Frame.svelte';
  import ShortcutSheet from './frame/ShortcutSheet.svelte';
  import Toasts from './frame/Toasts.svelte';
  import Unopened from './frame/Unopened.svelte';
  import Welcome from './frame/Welcome.svelte';
  import { connect } from './state/connect.svelte';
  import { drag } from './state/drag.svelte';
  import { library } from './state/library.svelte';
  import { navigation } from './state/navigation.svelte';
  import { runShortcut } from './state/shortcuts';

  connect();

  const MOUSE_BACK = 3;
  const MOUSE_FORWARD = 4;

  function followMouse({ button }: MouseEvent): void {
    if (button === MOUSE_BACK) navigation.back();
    if (button === MOUSE_FORWARD) navigation.forward();
  }

  /** Away from text, the web view's own menu would offer to reload the window. */
  function limitMenu(event: MouseEvent): void {
    const inField = event.target instanceof Element && event.target.matches('input, textarea');
    if (!inField && getSelection()?.isCollapsed) event.preventDefault();
  }
</script>

<svelte:window onkeydown={runShortcut} onmouseup={followMouse} oncontextmenu={limitMenu} />

{#if library.failure}
  <Unopened failure={library.failure} />
{:else if library.empty && navigation.page === 'search'}
  <Welcome />
{:else}
  <Frame />
  {#if drag.overWindow}<DropVeil />{/if}
{/if}
{#if navigation.showsShortcuts}<ShortcutSheet />{/if}
<Toasts />
