<!-- Chooses the document for one side of a comparison. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import Dialog from '../controls/Dialog.svelte';
  import TypeIcon from '../controls/TypeIcon.svelte';
  import { hitKey } from '../search/rows';
  import { ofDocument, type Named } from '../search/subjects';
  import { Candidates } from '../state/candidates.svelte';
  import { comparing, type Choice } from '../state/comparing.svelte';
  import { documentDate } from '../text/format';
  import { isComposing } from '../text/keys';
  import { nameOf, trail } from '../text/paths';

  let { choice }: { choice: Choice } = $props();

  const { other } = untrack(() => choice);
  const candidates = new Candidates(other);
  const { found } = candidates;
  const caption = $derived(candidates.query.trim() ? 'Hits' : other ? 'Most alike' : 'Newest');

  async function take(coming: Promise<Named | null>): Promise<void> {
    const document = await coming;
    if (document) comparing.chosen(document);
  }

  /** The arrows go from the field down the list and back. */
  function walk(event: KeyboardEvent & { currentTarget: HTMLElement }): void {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step || isComposing(event)) return;
    const stops = [...event.currentTarget.querySelectorAll<HTMLElement>('input, button')];
    stops[stops.findIndex((stop) => stop === event.target) + step]?.focus();
    event.preventDefault();
  }
</script>

<Dialog title={other ? `Compare ${other.name} with…` : 'Choose a document'} onclose={() => (comparing.choice = null)}>
  <!-- svelte-ignore a11y_no_static_element_interactions -->
  <div class="finder" onkeydown={walk}>
    <input
      class="field"
      dir="auto"
      aria-label="Find a document"
      placeholder="Find a document in the library"
      spellcheck="false"
      oninput={(event) => candidates.type(event.currentTarget.value)}
      onkeydown={(event) => event.key === 'Enter' && !isComposing(event) && take(candidates.first())}
    />
    <h3 class="caption">{caption}</h3>
    <ul aria-label={caption}>
      {#if found.failure}
        <li class="faint" role="alert">{found.failure.message}</li>
      {:else}
        {#each found.value?.results ?? [] as hit (hitKey(hit))}
          <li>
            <button class="row faint" onclick={() => comparing.chosen(ofDocument(hit.id, nameOf(hit)))}>
              <TypeIcon type={hit.file_type} />
              <span class="grow">
                <strong class="clip" dir="auto">{hit.title}</strong>
                <span class="clip small">{trail(hit.path, hit.member, hit.title)}</span>
              </span>
              <span class="small">{documentDate(hit)}</span>
            </button>
          </li>
        {:else}
          <li class="faint">{found.value ? 'No document found.' : 'Looking…'}</li>
        {/each}
      {/if}
    </ul>
  </div>
  <div class="row">
    <p class="grow faint small">A file from elsewhere is read, and not added.</p>
    <button class="button" onclick={() => take(candidates.pickFile())}>Choose a file…</button>
  </div>
</Dialog>

<style>
  .finder {
    display: flex;
    flex-direction: column;
  }
  h3 {
    margin: var(--space-2) 0 var(--space-half);
  }
  ul {
    height: calc(6 * var(--bar));
    overflow-y: auto;
  }
  li button {
    width: 100%;
    height: var(--bar);
    padding: 0 var(--space-1);
  }
  li button:hover {
    background: var(--ground-hover);
  }
  .clip {
    display: block;
  }
  strong {
    color: var(--text);
  }
</style>
