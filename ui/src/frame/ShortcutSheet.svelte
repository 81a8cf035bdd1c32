<script lang="ts">
  import Dialog from '../controls/Dialog.svelte';
  import Keys from '../controls/Keys.svelte';
  import { navigation } from '../state/navigation.svelte';
  import { SHORTCUTS } from '../state/shortcuts';
</script>

<Dialog title="Keyboard shortcuts" wide onclose={() => (navigation.showsShortcuts = false)}>
  <div class="groups">
    {#each Object.entries(SHORTCUTS) as [title, shortcuts] (title)}
      <section>
        <h3 class="caption">{title}</h3>
        <dl>
          {#each shortcuts as { does, keys } (does)}
            <div class="row">
              <dt class="grow">{does}</dt>
              <dd class="row">
                {#each keys as combination, index (combination)}{#if index > 0}<span class="faint small">
                      or
                    </span>{/if}<Keys {combination} />{/each}
              </dd>
            </div>
          {/each}
        </dl>
      </section>
    {/each}
  </div>
</Dialog>

<style>
  .groups {
    columns: 2;
    column-gap: var(--space-4);
  }
  section {
    padding-bottom: var(--space-2);
    break-inside: avoid;
  }
  dd {
    gap: var(--space-half);
  }
  dl > div {
    min-height: 26px;
    border-bottom: var(--hairline);
  }
</style>
