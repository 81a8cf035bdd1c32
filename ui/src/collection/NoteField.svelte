<!-- A quote's note while it is written. Whatever leads away from it keeps it, but Escape. -->
<script lang="ts">
  import { onDestroy, untrack } from 'svelte';
  import type { Quote } from '../api/types/Quote';
  import { quotes } from '../state/quotes.svelte';
  import { matches } from '../text/keys';

  /** `byKey` says that the focus has nowhere to be now. */
  let { quote, onclose }: { quote: Quote; onclose: (byKey: boolean) => void } = $props();

  const original = untrack(() => quote);
  let note = $state(original.note ?? '');

  onDestroy(() => note.trim() !== (original.note ?? '') && setTimeout(() => void quotes.setNote(original, note)));

  function end(event: KeyboardEvent): void {
    if (matches('Escape', event)) note = original.note ?? '';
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
