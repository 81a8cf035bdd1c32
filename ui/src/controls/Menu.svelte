<!-- A button that opens a short list of actions. -->
<script lang="ts" module>
  export interface MenuItem {
    label: string;
    /** A word at its right, such as a file's extension. */
    hint?: string;
    /** A caption that starts a group with it. */
    under?: string;
    disabled?: boolean;
    run: () => unknown;
  }
</script>

<script lang="ts">
  import type { LucideIcon } from '@lucide/svelte';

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

  let root: HTMLElement;
  let button: HTMLElement;
  let shown: MenuItem[] | null = $state.raw(null);
  const upwards = $derived.by(() => shown !== null && button.getBoundingClientRect().top > innerHeight / 2);

  function close(): void {
    shown = null;
    button.focus();
  }

  function choose(item: MenuItem): void {
    close();
    item.run();
  }

  function steer(event: KeyboardEvent): void {
    const all = [...root.querySelectorAll<HTMLElement>('[role=menuitem]:enabled')];
    const at = all.findIndex((item) => item === event.target);
    const next = { ArrowDown: (at + 1) % all.length, ArrowUp: at - 1, Home: 0, End: -1 }[event.key];
    event.stopPropagation();
    if (next !== undefined) all.at(next)?.focus();
    else if (event.key === 'Escape' || event.key === 'Tab') close();
    else return;
    event.preventDefault();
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
    <div
      role="menu"
      class={{ upwards }}
      aria-label={label}
      tabindex="-1"
      onkeydown={steer}
      {@attach (menu) => menu.querySelector<HTMLElement>(':enabled')?.focus()}
    >
      {#each shown as item, index (index)}
        {#if item.under}<div class="caption" aria-hidden="true">{item.under}</div>{/if}
        <button
          role="menuitem"
          class="row"
          aria-label={[item.label, item.hint].join(' ').trim()}
          disabled={item.disabled}
          onpointermove={({ currentTarget }) => currentTarget.focus()}
          onclick={() => choose(item)}
        >
          <bdi class="grow clip">{item.label}</bdi>
          {#if item.hint}<span class="faint small">{item.hint}</span>{/if}
        </button>
      {/each}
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
  [role='menu'] {
    position: absolute;
    z-index: 2;
    top: calc(100% + var(--space-half));
    right: 0;
    width: 224px;
    max-height: 44vh;
    padding: var(--space-half);
    overflow-y: auto;
    border: 1px solid var(--line-strong);
    border-radius: 8px;
    background: var(--ground-raised);
    box-shadow: var(--shadow);
    color: var(--text);
    font-size: var(--type-body);
  }
  .upwards[role='menu'] {
    top: auto;
    bottom: calc(100% + var(--space-half));
  }
  .caption {
    padding: var(--space-1) var(--space-1) var(--space-half);
  }
  [role='menuitem'] {
    width: 100%;
    height: var(--control);
    padding: 0 var(--space-1);
  }
  [role='menuitem']:focus {
    background: var(--accent-wash);
  }
</style>
