<!-- Asks before a source is removed, and whether the user's work on its documents should go with it. -->
<script lang="ts">
  import type { Source } from '../api/types/Source';
  import Switch from '../controls/Switch.svelte';
  import { library } from '../state/library.svelte';
  import { count } from '../text/format';

  let { source, onkeep, onremove }: { source: Source; onkeep: () => void; onremove: (withWork: boolean) => void } =
    $props();

  const id = $derived(source.id);
  const work = $derived(library.workIn(id));
  let withWork = $state(false);
</script>

<p>
  Kindred forgets its {count(source.documents, 'document')} and all their text. The files themselves are not touched.
</p>
{#await work then described}
  {#if described}
    <div class="row">
      <div class="grow">
        <strong>Also delete my {described}</strong>
        <p class="faint">Otherwise your work stays, and finds its documents again if they return.</p>
      </div>
      <Switch label="Also delete my work" on={withWork} onclick={() => (withWork = !withWork)} />
    </div>
  {/if}
{/await}
<div class="row">
  <span class="grow"></span>
  <button class="button" onclick={onkeep} {@attach (button) => button.focus()}>Keep</button>
  <button class="button danger" onclick={() => onremove(withWork)}>Remove source</button>
</div>
