<!-- Finds in the document, exactly or by meaning, and steps through the places. -->
<script lang="ts">
  import ListIcon from '@lucide/svelte/icons/list';
  import XIcon from '@lucide/svelte/icons/x';
  import IconButton from '../controls/IconButton.svelte';
  import Steps from '../controls/Steps.svelte';
  import Switch from '../controls/Switch.svelte';
  import { library } from '../state/library.svelte';
  import { reader } from '../state/reader.svelte';
  import { sidePanel } from '../state/sidePanel.svelte';
  import { watch } from '../state/watch.svelte';
  import { number } from '../text/format';
  import { isComposing } from '../text/keys';

  const { finder } = reader;
  let field: HTMLInputElement;

  const tally = $derived.by(() => {
    const { active, found, current, progress } = finder;
    if (!current) return active && progress === 'done' ? 'Not found' : '';
    return `${number(found.indexOf(current) + 1)} of ${number(found.length)}${progress === 'done' ? '' : '+'}`;
  });
  const unfinished = $derived(finder.byMeaning && Boolean(library.overview?.counts.pending));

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
    else if (event.key === 'ArrowDown' || event.key === 'ArrowUp') finder.step(event.key === 'ArrowUp' ? -1 : 1);
    else if (event.key === 'Escape') close();
    else return;
    event.preventDefault();
  }
</script>

<div class="bar row faint" role="search" aria-label="In this document">
  <input
    bind:this={field}
    class="field grow"
    dir="auto"
    aria-label="Find in this document"
    placeholder={finder.byMeaning ? 'Describe what you are looking for' : 'Find exact text'}
    maxlength="500"
    autocomplete="off"
    spellcheck="false"
    value={finder.text}
    oninput={(event) => finder.type(event.currentTarget.value)}
    onkeydown={pressed}
  />
  <Switch on={finder.byMeaning} label="By meaning" onclick={() => finder.toggleMeaning()}>
    <span class="small">By meaning</span>
  </Switch>
  <span class="tally small figures" aria-live="polite">{tally}</span>
  <div class="buttons">
    <Steps noun="place" disabled={!finder.found.length} onstep={(direction) => finder.step(direction)} />
    <IconButton
      icon={ListIcon}
      label="List the matches"
      aria-pressed={sidePanel.tab === 'matches'}
      onclick={() => sidePanel.toggle('matches')}
    />
    <IconButton icon={XIcon} label="Stop finding" onclick={close} />
  </div>
  {#if finder.failure}
    <p class="failure small" role="alert">{finder.failure.message}</p>
  {:else if unfinished}
    <p class="small">Passages that are not yet embedded are not found by meaning.</p>
  {/if}
</div>

<style>
  .bar {
    flex: none;
    flex-wrap: wrap;
    gap: var(--space-half) var(--space-1);
    padding: 6px var(--space-1h) 6px var(--space-2);
    border-bottom: var(--hairline);
    background: var(--ground);
  }
  input {
    flex-basis: 128px;
    color: var(--text);
  }
  .tally {
    min-width: 60px;
    text-align: right;
  }
  p {
    width: 100%;
  }
  .buttons {
    display: flex;
  }
  @container (width < 480px) {
    input {
      flex-basis: 100%;
    }
    .tally {
      margin-left: auto;
    }
  }
</style>
