<!-- The column, title and lead that the pages share. -->
<script lang="ts">
  import CircleAlertIcon from '@lucide/svelte/icons/circle-alert';
  import type { Snippet } from 'svelte';
  import type { Failure } from '../api/types/Failure';
  import Banner from '../controls/Banner.svelte';

  interface Props {
    title: string;
    lead?: string;
    failure?: Failure | null;
    /** Its last child takes the rest of the height, and scrolls by itself. */
    fills?: boolean;
    actions?: Snippet;
    children: Snippet;
  }
  let { title, lead, failure, fills = false, actions, children }: Props = $props();
</script>

{#if failure}<Banner icon={CircleAlertIcon} tone="danger">{failure.message}</Banner>{/if}
<!-- It takes the focus on arrival, so that the keys scroll it and Tab goes on from here. -->
<section class={['page', { fills }]} aria-label={title} tabindex="-1" {@attach (page) => page.focus()}>
  <div class="column">
    <div>
      <div class="row">
        <h2 class="grow">{title}</h2>
        {@render actions?.()}
      </div>
      {#if lead}<p class="faint">{lead}</p>{/if}
    </div>
    {@render children()}
  </div>
</section>

<style>
  .page {
    position: relative;
    flex: 1;
    min-height: 0;
    padding: var(--space-4) var(--space-4) var(--space-6);
    overflow-y: auto;
    outline: 0;
  }
  .column {
    display: flex;
    flex-direction: column;
    gap: var(--space-4);
    max-width: var(--measure);
    margin: 0 auto;
  }
  .fills {
    padding-bottom: 0;
  }
  .fills .column {
    gap: var(--space-2);
    height: 100%;
  }
  h2 {
    font-size: var(--type-title);
  }
</style>
