<script lang="ts">
  import CheckIcon from '@lucide/svelte/icons/check';
  import CircleAlertIcon from '@lucide/svelte/icons/circle-alert';
  import XIcon from '@lucide/svelte/icons/x';
  import IconButton from '../controls/IconButton.svelte';
  import { toasts } from '../state/toasts.svelte';
</script>

<aside aria-label="Messages" aria-live="polite">
  {#each toasts.list as toast (toast)}
    <div class={['toast row', { failed: toast.failed }]} role={toast.failed ? 'alert' : undefined}>
      {#if toast.failed}<CircleAlertIcon />{:else}<CheckIcon />{/if}
      <p class="grow selectable">{toast.message}</p>
      {#if toast.undo}<button class="link" onclick={toast.undo}>Undo</button>{/if}
      {#if toast.failed}<IconButton icon={XIcon} label="Dismiss" onclick={() => toasts.dismiss(toast)} />{/if}
    </div>
  {/each}
</aside>

<style>
  aside {
    position: fixed;
    z-index: 3;
    right: var(--space-2);
    bottom: 80px;
    display: flex;
    flex-direction: column;
    align-items: end;
    gap: var(--space-1);
  }
  .toast {
    max-width: 440px;
    padding: var(--space-1) var(--space-2) var(--space-1) var(--space-1h);
    border: 1px solid var(--line-strong);
    border-radius: 8px;
    background: var(--ground-raised);
    box-shadow: var(--shadow);
    color: var(--accent);
  }
  .failed {
    padding-right: var(--space-1);
    color: var(--danger);
  }
  p {
    color: var(--text);
  }
</style>
