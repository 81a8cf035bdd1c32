<!-- In a search for similar documents, the subject's passage that the one on show matches. -->
<script lang="ts">
  import { reader, type OpenDocument } from '../state/reader.svelte';
  import { search } from '../state/search.svelte';

  let { document }: { document: OpenDocument } = $props();

  const like = $derived(document.hit.passages.find(({ index }) => index === reader.at?.index)?.like);
</script>

{#if like && search.like}
  <div>
    <h4 class="clip small faint">
      The highlighted passage is like this{#if search.like.whole}, from <bdi>{search.like.name}</bdi>{/if}
    </h4>
    <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
    <blockquote class="selectable" dir="auto" tabindex="0">{like}</blockquote>
  </div>
{/if}

<style>
  div {
    flex: none;
    padding: var(--space-1) var(--space-2);
    border-bottom: var(--hairline);
  }
  blockquote {
    max-height: 6em;
    margin-top: var(--space-half);
    padding-inline: var(--space-1);
    overflow-y: auto;
    border-inline-start: 2px solid var(--line-strong);
    color: var(--text-soft);
  }
</style>
