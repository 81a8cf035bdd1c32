<!-- The items of an open menu. Its parent places it. -->
<script lang="ts">
  import CheckIcon from '@lucide/svelte/icons/check';
  import { keyCaps } from '../text/keys';
  import type { MenuItem } from './Menu.svelte';

  interface Props {
    label: string;
    items: MenuItem[];
    onchoose: (item: MenuItem) => void;
    onclose: () => void;
  }
  let { label, items, onchoose, onclose }: Props = $props();

  function steer(event: KeyboardEvent & { currentTarget: HTMLElement }): void {
    const all = [...event.currentTarget.querySelectorAll<HTMLElement>('button:enabled')];
    const at = all.findIndex((item) => item === event.target);
    const next = { ArrowDown: (at + 1) % all.length, ArrowUp: at - 1, Home: 0, End: -1 }[event.key];
    event.stopPropagation();
    if (next !== undefined) all.at(next)?.focus();
    else if (event.key === 'Escape' || event.key === 'Tab') onclose();
    else return;
    event.preventDefault();
  }
</script>

<div
  role="menu"
  aria-label={label}
  tabindex="-1"
  onkeydown={steer}
  {@attach (menu) => menu.querySelector<HTMLElement>(':enabled')?.focus({ preventScroll: true })}
>
  {#each items as item, index (index)}
    {#if item.apart}<hr />{/if}
    {#if item.under}<div class="caption clip" aria-hidden="true">{item.under}</div>{/if}
    <button
      role={item.checked === undefined ? 'menuitem' : 'menuitemcheckbox'}
      class="row"
      aria-label={[item.label, item.hint].join(' ').trim()}
      aria-checked={item.checked}
      disabled={item.disabled}
      onpointermove={({ currentTarget }) => currentTarget.focus()}
      onclick={() => onchoose(item)}
    >
      <bdi class="grow clip">{item.label}</bdi>
      {#if item.hint}<span class="faint small">{item.hint}</span>{/if}
      {#if item.keys}<span class="keys faint small" data-keys={keyCaps(item.keys).join('+')}></span>{/if}
      {#if item.checked !== undefined}<span class="checkbox" data-checked={item.checked}><CheckIcon /></span>{/if}
    </button>
  {/each}
</div>

<style>
  [role='menu'] {
    width: 272px;
    max-height: var(--room);
    padding: var(--space-half);
    overflow-y: auto;
    border: 1px solid var(--line-strong);
    border-radius: 8px;
    background: var(--ground-raised);
    box-shadow: var(--shadow);
    color: var(--text);
    font-size: var(--type-body);
  }
  hr {
    margin: var(--space-half) calc(-1 * var(--space-half));
    border: 0;
    border-top: var(--hairline);
  }
  .caption {
    padding: var(--space-1) var(--space-1) var(--space-half);
  }
  button {
    width: 100%;
    height: var(--control);
    padding: 0 var(--space-1);
  }
  button:focus {
    background: var(--accent-wash);
  }
  /* Drawn by the style, so that the item's text and its name stay the same for voice control. */
  .keys::after {
    content: attr(data-keys);
  }
</style>
