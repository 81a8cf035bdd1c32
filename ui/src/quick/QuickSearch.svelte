<!-- The small window that opens over any app. -->
<script lang="ts">
  import SearchIcon from '@lucide/svelte/icons/search';
  import SearchXIcon from '@lucide/svelte/icons/search-x';
  import TextSearchIcon from '@lucide/svelte/icons/text-search';
  import { onMount } from 'svelte';
  import { on } from '../api/events';
  import Blank from '../controls/Blank.svelte';
  import Keys from '../controls/Keys.svelte';
  import { quick } from '../state/quick.svelte';
  import { settings } from '../state/settings.svelte';
  import { wearTheme } from '../state/theme.svelte';
  import { watch } from '../state/watch.svelte';
  import { count } from '../text/format';
  import { matches } from '../text/keys';
  import QuickHit from './QuickHit.svelte';

  const KEYS: [keys: string, run: () => void, hint?: string][] = [
    ['ArrowDown', () => quick.move(1)],
    ['ArrowUp', () => quick.move(-1)],
    ['Enter', () => quick.openFile(), 'Open'],
    ['Mod+Enter', () => quick.showInMain(), 'Show in Kindred'],
    ['Escape', () => quick.hide(), 'Close'],
  ];

  let box: HTMLInputElement;
  const hits = $derived(quick.hits ?? []);

  /** The last query stays, selected, so that typing replaces it. The library may be another by now. */
  function begin(): void {
    box.focus();
    box.select();
    quick.ask(quick.query);
    void settings.load();
  }

  function pressed(event: KeyboardEvent): void {
    const run = KEYS.find(([keys]) => matches(keys, event))?.[1];
    if (!run) return;
    event.preventDefault();
    run();
  }

  wearTheme();
  onMount(() => {
    begin();
    void on('quick', begin);
  });
  watch(
    () => `${quick.at} ${quick.query}`,
    () => document.getElementById(`hit-${quick.at}`)?.scrollIntoView({ block: 'nearest' }),
  );
</script>

<svelte:window onkeydown={pressed} oncontextmenu={(event) => event.target !== box && event.preventDefault()} />

<main>
  <h1 class="unseen">Quick search</h1>
  <div class="box row faint" role="search">
    <SearchIcon />
    <input
      bind:this={box}
      class="grow"
      role="combobox"
      dir="auto"
      aria-label="Search your documents"
      aria-controls="hits"
      aria-expanded={hits.length > 0}
      aria-activedescendant={hits.length ? `hit-${quick.at}` : undefined}
      placeholder="Search your documents"
      autocomplete="off"
      spellcheck="false"
      oninput={() => quick.ask(box.value)}
    />
  </div>
  <div id="hits" role="listbox" aria-label="Hits" tabindex="-1" hidden={!hits.length}>
    {#each hits as hit, index (index)}<QuickHit {hit} {index} />{/each}
  </div>
  {#if !quick.hits}
    <Blank icon={TextSearchIcon} title="Find a passage" text="Say what it is about, or type its exact words." />
  {:else if !hits.length}
    <Blank icon={SearchXIcon} title="No hits" text="Try other words, or fewer." />
  {/if}
  <p class="failure small" role="alert" hidden={!quick.failure}>{quick.failure}</p>
  <div class="foot row small">
    <span class="grow faint">Kindred</span>
    <span class="unseen" role="status">{quick.hits ? count(hits.length, 'hit') : ''}</span>
    {#each KEYS.filter(([, , hint]) => hint) as [keys, run, hint] (keys)}
      <button class="button quiet" tabindex="-1" onmousedown={(event) => event.preventDefault()} onclick={run}>
        {hint}<Keys combination={keys} />
      </button>
    {/each}
  </div>
</main>

<style>
  main {
    display: flex;
    flex-direction: column;
    height: 100%;
    border: 1px solid var(--line-strong);
  }
  .box {
    flex: none;
    height: 56px;
    padding: 0 var(--space-2);
    border-bottom: var(--hairline);
  }
  input {
    height: 100%;
    padding: 0;
    border: 0;
    outline: none;
    background: none;
    color: var(--text);
    font-size: 17px;
  }
  #hits {
    flex: 1;
    min-height: 0;
    overflow: hidden auto;
    outline: none;
  }
  .failure {
    padding: var(--space-1) var(--space-2);
    background: var(--danger-wash);
  }
  .foot {
    gap: var(--space-half);
    padding: 0 var(--space-half) 0 var(--space-2);
    background: var(--ground-side);
  }
</style>
