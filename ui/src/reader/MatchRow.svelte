<!-- One match, with its place and the words around it. It asks for those once it is in view. -->
<script lang="ts">
  import type { Match } from '../api/types/Match';
  import type { TextPassage } from '../api/types/TextPassage';
  import Spans from '../controls/Spans.svelte';
  import type { OpenDocument } from '../state/reader.svelte';
  import { passageOf } from '../state/sidePanel.svelte';
  import { watch } from '../state/watch.svelte';
  import { place } from '../text/format';
  import { excerpt } from './excerpt';

  let { document, match }: { document: OpenDocument; match: Match } = $props();

  let passage: TextPassage | undefined = $state.raw();

  watch(
    () => match,
    async (asked) => {
      // The reader itself says so where the document cannot be read.
      const answer = await passageOf(document, asked).catch(() => undefined);
      if (asked === match) passage = answer;
    },
  );
</script>

{#if passage}
  <p class="clip faint small" dir="auto">
    {place(passage, document.outline.file_type)}
  </p>
  <p class="excerpt small" dir="auto"><Spans spans={excerpt(passage)} /></p>
{:else}
  <span class="unseen">Match</span>
{/if}

<style>
  .excerpt {
    display: -webkit-box;
    overflow: hidden;
    overflow-wrap: anywhere;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 2;
    line-clamp: 2;
  }
</style>
