<script lang="ts">
  import type { Hit } from '../api/types/Hit';
  import Spans from '../controls/Spans.svelte';
  import TypeIcon from '../controls/TypeIcon.svelte';
  import { quick } from '../state/quick.svelte';
  import { place } from '../text/format';
  import { trail } from '../text/paths';

  let { hit, index }: { hit: Hit; index: number } = $props();

  const [passage] = $derived(hit.passages);
  const where = $derived(passage ? place(passage, hit.file_type) : '');
  const origin = $derived([hit.sender ?? trail(hit.path, hit.member, hit.title), where !== hit.title && where]);

  function open(): void {
    quick.at = index;
    quick.openFile();
  }
</script>

<!-- The box keeps the focus and handles the keys. -->
<!-- svelte-ignore a11y_click_events_have_key_events, a11y_interactive_supports_focus -->
<div
  id="hit-{index}"
  role="option"
  aria-selected={quick.at === index}
  class={['hit', { weak: hit.weak }]}
  onmousedown={(event) => event.preventDefault()}
  onclick={open}
>
  <div class="row faint">
    <TypeIcon type={hit.file_type} />
    <strong class="clip" dir="auto">{hit.title}</strong>
    <span class="origin clip small figures" title={hit.path}><bdi>{origin.filter(Boolean).join(' · ')}</bdi></span>
  </div>
  {#if passage}<p dir="auto"><Spans spans={passage.snippet} /></p>{/if}
</div>

<style>
  .hit {
    padding: var(--space-1) var(--space-2);
  }
  .hit:hover {
    background: var(--ground-hover);
  }
  .hit[aria-selected='true'] {
    background: var(--accent-wash);
    box-shadow: inset 2px 0 var(--accent);
  }
  strong {
    color: var(--text);
  }
  .origin {
    flex-shrink: 4;
    max-width: 50%;
    margin-left: auto;
  }
  p {
    display: -webkit-box;
    margin: 2px 0 0 var(--space-3);
    overflow: hidden;
    color: var(--text-soft);
    overflow-wrap: anywhere;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 2;
    line-clamp: 2;
  }
  .weak :is(strong, p) {
    color: var(--text-faint);
  }
  .weak :global(mark) {
    background: none;
    color: inherit;
  }
</style>
