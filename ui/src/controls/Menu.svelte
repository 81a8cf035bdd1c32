<!-- A button that opens a short list of actions. -->
<script lang="ts" module>
  export interface MenuItem {
    label: string;
    /** A word at its right, such as a file's extension. */
    hint?: string;
    /** A caption that starts a group with it. */
    under?: string;
    /** A line starts a group with it. */
    apart?: boolean;
    /** The shortcut that does the same. */
    keys?: string;
    /** Makes it a choice, which is turned on and off without closing the menu. */
    checked?: boolean;
    disabled?: boolean;
    run: () => unknown;
  }
</script>

<script lang="ts">
  import type { LucideIcon } from '@lucide/svelte';
  import MenuList from './MenuList.svelte';

  interface Props {
    icon: LucideIcon;
    label: string;
    /** Shown beside the icon. */
    text?: string;
    disabled?: boolean;
    /** Asked for at the moment of opening. */
    items: () => MenuItem[];
  }
  let { icon: Icon, label, text, disabled = false, items }: Props = $props();

  /** In pixels: what the list needs beside the button, and what it leaves to the window's edge. */
  const WIDTH = 280;
  const MARGIN = 16;

  let root: HTMLElement;
  let button: HTMLElement;
  let shown: MenuItem[] | null = $state.raw(null);
  /** Which way the list opens, and how high it may be there. */
  const { upwards, rightwards, room } = $derived.by(() => {
    const { top = 0, bottom = 0, right = 0 } = shown ? button.getBoundingClientRect() : {};
    const upwards = top > innerHeight / 2;
    return { upwards, rightwards: right < WIDTH, room: (upwards ? top : innerHeight - bottom) - MARGIN };
  });

  function close(): void {
    shown = null;
    button.focus();
  }

  function choose(item: MenuItem): void {
    if (item.checked === undefined) close();
    item.run();
    shown &&= items();
  }
</script>

<svelte:window onpointerdown={({ target }) => target instanceof Node && !root.contains(target) && (shown = null)} />

<div class="root" bind:this={root}>
  <!-- A press must not take away the selection that an item may be about. -->
  <button
    bind:this={button}
    class={['button quiet', { bare: !text }]}
    aria-label={label}
    title={label}
    aria-haspopup="menu"
    aria-expanded={shown !== null}
    {disabled}
    onmousedown={(event) => event.preventDefault()}
    onclick={() => (shown ? close() : (shown = items()))}
  >
    <Icon />{text}
  </button>
  {#if shown}
    <div class={['place', { upwards, rightwards }]} style:--room="{room}px">
      <MenuList {label} items={shown} onchoose={choose} onclose={close} />
    </div>
  {/if}
</div>

<style>
  .root {
    position: relative;
    display: flex;
    flex: none;
  }
  .button.bare {
    width: var(--control);
    padding: 0;
    color: var(--text-faint);
  }
  .place {
    position: absolute;
    z-index: 2;
    top: calc(100% + var(--space-half));
    right: 0;
  }
  .upwards {
    top: auto;
    bottom: calc(100% + var(--space-half));
  }
  .rightwards {
    right: auto;
    left: 0;
  }
</style>
