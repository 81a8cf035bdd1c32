<!-- A note while it is written. Whatever leads away from it keeps it, but Escape. -->
<script lang="ts">
  import { onDestroy, untrack } from 'svelte';
  import { matches } from '../text/keys';

  interface Props {
    note: string | null;
    save: (note: string) => unknown;
    /** `byKey` says that the focus has nowhere to be now. */
    onclose: (byKey: boolean) => void;
  }
  let { note: saved, save, onclose }: Props = $props();

  const original = untrack(() => saved ?? '');
  let note = $state(original);

  onDestroy(() => note.trim() !== original && setTimeout(() => save(note)));

  function end(event: KeyboardEvent): void {
    if (matches('Escape', event)) note = original;
    else if (!matches('Enter', event)) return;
    event.preventDefault();
    onclose(true);
  }
</script>

<textarea
  class="field"
  rows="2"
  aria-label="Note"
  placeholder="Why it matters. Enter keeps the note, and Shift+Enter starts a line."
  dir="auto"
  bind:value={note}
  onkeydown={end}
  onblur={() => document.hasFocus() && onclose(false)}
  {@attach (field) => field.focus()}></textarea>

<style>
  textarea {
    display: block;
    width: 100%;
    margin-top: var(--space-half);
    resize: vertical;
  }
</style>
