<script lang="ts">
  import type { HTMLButtonAttributes } from 'svelte/elements';

  let { on, label, children, ...rest }: { on: boolean; label: string } & HTMLButtonAttributes = $props();
</script>

<button type="button" role="switch" class="row" aria-checked={on} aria-label={label} {...rest}>
  <span class={['track', { on }]}></span>
  {@render children?.()}
</button>

<style>
  button {
    flex: none;
    min-height: 24px;
  }
  button:focus-visible {
    outline-offset: 2px;
  }
  .track {
    width: 28px;
    height: 16px;
    padding: 2px;
    border-radius: 8px;
    background: var(--line-field);
  }
  .track::before {
    display: block;
    width: 12px;
    height: 12px;
    border-radius: 50%;
    background: var(--on-accent);
    content: '';
  }
  .on {
    padding-left: 14px;
    background: var(--accent-fill);
  }
</style>
