<!-- A modal sheet, open for as long as it is mounted. -->
<script lang="ts">
  import XIcon from '@lucide/svelte/icons/x';
  import type { Snippet } from 'svelte';
  import IconButton from './IconButton.svelte';

  interface Props {
    title: string;
    wide?: boolean;
    onclose: () => void;
    children: Snippet;
  }
  let { title, wide = false, onclose, children }: Props = $props();
  const id = $props.id();

  function open(dialog: HTMLDialogElement): () => void {
    const opener = document.activeElement;
    dialog.showModal();
    dialog.querySelector<HTMLElement>('input, textarea')?.focus();
    return () => {
      if (opener instanceof HTMLElement) opener.focus();
    };
  }
</script>

<dialog class={{ wide }} aria-labelledby={id} {onclose} {@attach open}>
  <div class="row">
    <h2 {id} class="grow clip" dir="auto">{title}</h2>
    <IconButton icon={XIcon} label="Close" onclick={onclose} />
  </div>
  {@render children()}
</dialog>

<style>
  dialog {
    width: 480px;
    max-height: calc(100% - var(--space-4));
    padding: var(--space-2) var(--space-3) var(--space-3);
    border: 1px solid var(--line-strong);
    border-radius: var(--radius-large);
    background: var(--ground);
    box-shadow: var(--shadow);
    color: inherit;
  }
  dialog[open] {
    display: flex;
    flex-direction: column;
    gap: var(--space-2);
  }
  dialog::backdrop {
    background: var(--veil);
  }
  .wide {
    width: 760px;
  }
  h2 {
    font-size: var(--type-reading);
  }
</style>
