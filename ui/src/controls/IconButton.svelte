<script lang="ts">
  import type { LucideIcon } from '@lucide/svelte';
  import type { HTMLButtonAttributes } from 'svelte/elements';

  let { icon: Icon, label, ...rest }: { icon: LucideIcon; label: string } & HTMLButtonAttributes = $props();
</script>

<button type="button" aria-label={label} title={label} {...rest}><Icon /></button>

<style>
  button {
    display: grid;
    flex: none;
    place-items: center;
    width: var(--control);
    height: var(--control);
    color: var(--text-faint);
  }
  button:enabled:hover {
    background: var(--ground-pressed);
    color: var(--text);
  }
  button[aria-pressed='true']:enabled {
    background: var(--accent-wash);
    color: var(--accent);
  }
</style>
