<!-- A menu at a point of the window, open for as long as it is mounted. -->
<script lang="ts">
  import type { MenuItem } from './Menu.svelte';
  import MenuList from './MenuList.svelte';

  interface Props {
    label: string;
    x: number;
    y: number;
    items: MenuItem[];
    onclose: () => void;
  }
  let { label, x, y, items, onclose }: Props = $props();

  /** In pixels, to the window's edges. */
  const MARGIN = 8;
  const opener = document.activeElement;

  let root: HTMLElement;
  let width = $state(0);
  let height = $state(0);

  function close(): void {
    if (opener instanceof HTMLElement) opener.focus();
    onclose();
  }

  function choose(item: MenuItem): void {
    close();
    item.run();
  }
</script>

<svelte:window onpointerdown={({ target }) => target instanceof Node && !root.contains(target) && close()} />

<div
  bind:this={root}
  bind:offsetWidth={width}
  bind:offsetHeight={height}
  style:left="{Math.min(x, innerWidth - width - MARGIN)}px"
  style:top="{Math.min(y, innerHeight - height - MARGIN)}px"
  style:--room="{innerHeight - 2 * MARGIN}px"
>
  <MenuList {label} {items} onchoose={choose} onclose={close} />
</div>

<style>
  div {
    position: fixed;
    z-index: 3;
  }
</style>
