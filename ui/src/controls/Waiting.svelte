<!-- What a pane says while Rust works on something that may take long. -->
<script lang="ts">
  import LoaderCircleIcon from '@lucide/svelte/icons/loader-circle';
  import Blank from './Blank.svelte';

  let { title, text }: { title: string; text?: string } = $props();
</script>

<div role="status"><Blank icon={LoaderCircleIcon} {title} {text} /></div>

<style>
  /* A quick answer comes before this shows, so nothing flashes. */
  div {
    display: flex;
    flex: 1;
    animation: appear 200ms step-end;
  }
  @keyframes appear {
    from {
      opacity: 0;
    }
  }
  @media (prefers-reduced-motion: no-preference) {
    /* In steps, since without a GPU each frame is taken from the work that is waited for. */
    div :global(.lucide) {
      animation: turn 1s steps(8) infinite;
    }
  }
  @keyframes turn {
    to {
      rotate: 1turn;
    }
  }
</style>
