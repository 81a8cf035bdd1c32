<!-- A link to another note, or a tag. It is no anchor, so that the web view never has an address to go to. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import { NO_FILTERS } from '../search/filters';
  import { navigation } from '../state/navigation.svelte';
  import { noteLinks } from '../state/noteLinks.svelte';

  interface Props {
    tag: boolean;
    target: string;
    /** The passage that holds it. */
    from: number | null;
    children: Snippet;
  }
  let { tag, target, from, children }: Props = $props();

  const missing = $derived(!tag && noteLinks.missing.has(target));

  function follow(event: Event): void {
    event.stopPropagation();
    if (tag) navigation.find(/\s/.test(target) ? `tag:"${target}"` : `tag:${target}`, NO_FILTERS);
    else void noteLinks.follow(target, from);
  }
</script>

<span
  role="link"
  tabindex="0"
  class={{ tag, missing }}
  title={tag ? 'List all with this tag' : missing ? `${target} is not in the library` : target}
  onclick={follow}
  onkeydown={(event) => event.key === 'Enter' && !event.ctrlKey && !event.metaKey && follow(event)}
>
  {@render children()}
</span>

<style>
  span {
    border-radius: 2px;
    outline-offset: 1px;
    color: var(--accent);
    text-decoration: underline;
    text-underline-offset: 0.15em;
    cursor: pointer;
  }
  .missing {
    color: var(--text-faint);
    text-decoration-style: dashed;
  }
  .tag {
    padding: 0.1em 0.55em;
    border-radius: 1em;
    background: var(--ground-pressed);
    font-size: 0.87em;
    text-decoration: none;
  }
</style>
