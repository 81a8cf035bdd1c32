<!-- The edge between two panes. It sets the width of the one before it, and remembers it under `name`. -->
<script lang="ts">
  import { onMount } from 'svelte';

  interface Props {
    name: string;
    label: string;
    width: number;
    min: number;
    max: number;
  }
  let { name, label, width = $bindable(), min, max }: Props = $props();

  const KEY_STEP = 16;
  let grip: number | null = $state(null);

  /** A small window may give the pane less than `width`. */
  function shownWidth(edge: HTMLElement): number {
    return edge.previousElementSibling?.clientWidth ?? width;
  }

  function resize(to: number): void {
    width = Math.round(Math.max(min, Math.min(to, max)));
    localStorage.setItem(name, String(width));
  }

  onMount(() => resize(Number(localStorage.getItem(name)) || width));
</script>

<!-- A separator that takes the focus is a widget in ARIA, which Svelte's checks do not know. -->
<!-- svelte-ignore a11y_no_noninteractive_tabindex, a11y_no_noninteractive_element_interactions -->
<div
  role="separator"
  tabindex="0"
  aria-label={label}
  aria-orientation="vertical"
  aria-valuenow={width}
  aria-valuemin={min}
  aria-valuemax={max}
  class={{ held: grip !== null }}
  onpointerdown={(event) => {
    event.currentTarget.setPointerCapture(event.pointerId);
    grip = event.clientX - shownWidth(event.currentTarget);
  }}
  onpointermove={(event) => grip !== null && resize(event.clientX - grip)}
  onlostpointercapture={() => (grip = null)}
  onkeydown={(event) => {
    const step = { ArrowLeft: -KEY_STEP, ArrowRight: KEY_STEP }[event.key];
    if (step && !event.altKey) resize(shownWidth(event.currentTarget) + step);
  }}
></div>

<style>
  div {
    position: relative;
    z-index: 1;
    flex: none;
    width: 1px;
    background: var(--line);
    cursor: col-resize;
    touch-action: none;
  }
  div::after {
    position: absolute;
    inset: 0 -5px 0 -1px;
    content: '';
  }
  div:hover,
  .held,
  div:focus-visible {
    outline: 1px solid var(--accent);
    outline-offset: 0;
    background: var(--accent);
  }
</style>
