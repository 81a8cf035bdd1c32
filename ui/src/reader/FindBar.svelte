<!-- Finds an exact text in the document, and steps through its places. -->
<script lang="ts">
  import TextSearchIcon from '@lucide/svelte/icons/text-search';
  import XIcon from '@lucide/svelte/icons/x';
  import IconButton from '../controls/IconButton.svelte';
  import Steps from '../controls/Steps.svelte';
  import { reader } from '../state/reader.svelte';
  import { watch } from '../state/watch.svelte';
  import { number } from '../text/format';
  import { isComposing } from '../text/keys';

  const { finder } = reader;
  let field: HTMLInputElement;

  const tally = $derived.by(() => {
    const { pattern, found, current, progress, failure } = finder;
    if (failure) return failure.message;
    if (!current) return pattern && progress === 'done' ? 'Not found' : '';
    return `${number(found.indexOf(current) + 1)} of ${number(found.length)}${progress === 'done' ? '' : '+'}`;
  });

  watch(
    () => finder.calls,
    () => {
      field.focus();
      field.select();
    },
  );

  function close(): void {
    finder.hide();
    reader.entering = true;
  }

  function pressed(event: KeyboardEvent): void {
    if (isComposing(event) || event.ctrlKey || event.metaKey) return;
    if (event.key === 'Enter') finder.step(event.shiftKey ? -1 : 1);
    else if (event.key === 'Escape') close();
    else return;
    event.preventDefault();
  }
</script>

<div class="bar row faint" role="search" aria-label="In this document">
  <TextSearchIcon />
  <input
    bind:this={field}
    class="field grow"
    dir="auto"
    aria-label="Find in this document"
    placeholder="Find exact text"
    maxlength="500"
    autocomplete="off"
    spellcheck="false"
    value={finder.text}
    oninput={(event) => finder.type(event.currentTarget.value)}
    onkeydown={pressed}
  />
  <span class="tally clip small figures" aria-live="polite" title={tally}>{tally}</span>
  <div class="buttons">
    <Steps noun="place" disabled={!finder.found.length} onstep={(direction) => finder.step(direction)} />
    <IconButton icon={XIcon} label="Stop finding" onclick={close} />
  </div>
</div>

<style>
  .bar {
    flex: none;
    padding: 6px var(--space-1h) 6px var(--space-2);
    border-bottom: var(--hairline);
    background: var(--ground);
  }
  input {
    color: var(--text);
  }
  .tally {
    min-width: 72px;
    max-width: 40%;
    text-align: right;
  }
  .buttons {
    display: flex;
  }
</style>
