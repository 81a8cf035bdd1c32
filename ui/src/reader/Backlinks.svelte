<!-- The notes that link to the one on show. -->
<script lang="ts">
  import { noteLinks } from '../state/noteLinks.svelte';
  import { reader } from '../state/reader.svelte';
  import { count } from '../text/format';
</script>

{#if noteLinks.backlinks.length}
  <div data-chrome>
    <h4 class="caption">{count(noteLinks.backlinks.length, 'backlink')}</h4>
    <ul aria-label="Backlinks">
      {#each noteLinks.backlinks as { id, title, at, context } (id.file)}
        <li>
          <button onclick={() => reader.visit(id, at)}>
            <span class="title clip" dir="auto">{title}</span>
            <span class="context" dir="auto">
              {#each context as { text, word }, index (index)}{#if word}<strong>{text}</strong>{:else}{text}{/if}{/each}
            </span>
          </button>
        </li>
      {/each}
    </ul>
  </div>
{/if}

<style>
  div {
    margin-top: var(--space-4);
    padding-top: var(--space-2);
    border-top: var(--hairline);
    font-size: 0.87em;
    line-height: 1.5;
  }
  ul {
    margin: var(--space-half) calc(-1 * var(--space-1)) 0;
  }
  button {
    width: 100%;
    padding: 6px var(--space-1);
    cursor: pointer;
  }
  button:hover {
    background: var(--ground-hover);
  }
  .title {
    display: block;
    color: var(--accent);
  }
  .context {
    display: -webkit-box;
    overflow: hidden;
    color: var(--text-soft);
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 2;
    line-clamp: 2;
  }
</style>
