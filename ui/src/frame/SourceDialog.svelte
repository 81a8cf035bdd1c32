<script lang="ts">
  import { untrack } from 'svelte';
  import type { Source } from '../api/types/Source';
  import Dialog from '../controls/Dialog.svelte';
  import Switch from '../controls/Switch.svelte';
  import { library } from '../state/library.svelte';
  import { setLocalOnly } from '../state/servers';
  import { count } from '../text/format';
  import RemoveSource from './RemoveSource.svelte';

  let { source, onclose }: { source: Source; onclose: () => void } = $props();

  let patterns = $state(untrack(() => source.exclusions.join('\n')));
  let removing = $state(false);
  const keeper = $derived(
    library.sources.find(
      ({ local_only, path }) => local_only && ['/', '\\'].some((separator) => source.path.startsWith(path + separator)),
    ),
  );

  /** Closes at once: a failure's toast cannot be reached behind a modal sheet. */
  function finish(action: () => Promise<boolean>): void {
    void action();
    onclose();
  }

  function save(): void {
    finish(() =>
      library.setExclusions(
        source,
        patterns.split('\n').filter((line) => line.trim()),
      ),
    );
  }
</script>

<Dialog title={removing ? `Remove ${source.name}?` : source.name} {onclose}>
  {#if removing}
    <RemoveSource
      {source}
      onkeep={() => (removing = false)}
      onremove={(withWork) => finish(() => library.remove(source, withWork))}
    />
  {:else}
    <div>
      <p class="selectable">{source.path}</p>
      <p class="faint">{count(source.documents, 'document')}</p>
    </div>
    {#if source.offline}
      <p class="note">
        This source is offline. Its documents stay searchable. Connect its drive, or locate it if it has moved.
      </p>
    {:else if source.unwatched}
      <p class="note">{source.unwatched}</p>
    {/if}
    {#if source.is_folder}
      <label>
        <strong>Leave out</strong>
        <span class="faint">One pattern a line, as in .gitignore: <code>drafts/</code> or <code>*.log</code></span>
        <textarea class="field" rows="4" spellcheck="false" bind:value={patterns}></textarea>
      </label>
    {/if}
    <div class="row">
      <div class="grow">
        <strong>Never leaves this computer</strong>
        <p class="faint">
          {#if keeper}It lies inside {keeper.name}, which is marked so.{:else}No embedding server, assistant or other
            program gets its text.{/if}
        </p>
      </div>
      <Switch
        label="Never leaves this computer"
        on={source.local_only}
        disabled={keeper !== undefined}
        onclick={() => setLocalOnly(source, !source.local_only)}
      />
    </div>
    <div class="row">
      <button class="button danger" onclick={() => (removing = true)}>Remove…</button>
      <span class="grow"></span>
      <button class="button" onclick={() => finish(() => library.relocate(source))}>Locate…</button>
      <button class="button" onclick={() => finish(() => library.sync())}>Sync now</button>
      {#if source.is_folder}<button class="button primary" onclick={save}>Save</button>{/if}
    </div>
  {/if}
</Dialog>

<style>
  label {
    display: flex;
    flex-direction: column;
  }
  textarea {
    margin-top: var(--space-1);
    font-family: var(--font-mono);
    resize: none;
  }
  .note {
    padding: var(--space-1) var(--space-1h);
    border-radius: var(--radius);
    background: var(--warning-wash);
  }
</style>
