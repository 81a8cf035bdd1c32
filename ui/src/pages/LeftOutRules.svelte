<!-- What each rule leaves out, with the way to bring in a secret or what lies behind a link. -->
<script lang="ts">
  import EyeOffIcon from '@lucide/svelte/icons/eye-off';
  import KeyRoundIcon from '@lucide/svelte/icons/key-round';
  import LinkIcon from '@lucide/svelte/icons/link';
  import type { LeftOut } from '../api/types/LeftOut';
  import { problems } from '../state/problems.svelte';
  import { fileName } from '../text/paths';
  import Fold from './Fold.svelte';
  import Section from './Section.svelte';

  const ICONS = { include: KeyRoundIcon, 'add-target': LinkIcon };

  /** A group with more than `shortGroup` entries starts as one line. */
  let { rules, shortGroup }: { rules: LeftOut[]; shortGroup: number } = $props();
</script>

<Section title="Left out by a rule">
  {#each rules as { rule, count, remedy, entries } (rule)}
    <Fold
      icon={remedy ? ICONS[remedy] : EyeOffIcon}
      title={rule.replaceAll('`', '')}
      {count}
      listed={entries.length}
      startsOpen={remedy !== null && count <= shortGroup}
    >
      {#each entries as { file, path, member, in_part: inPart, target }, index (index)}
        {const name = $derived(fileName(path))}
        {#if remedy}
          <li class="entry row">
            <div class="grow">
              <p class="clip" title={path}><bdi>{name}</bdi>{member ? ` › ${member}` : ''}</p>
              <p class="clip faint small selectable">
                {#if inPart}The rest of it is searched.{:else if target}It leads to{/if}
                <bdi>{target ?? path}</bdi>
              </p>
            </div>
            {#if remedy === 'include'}
              <button
                class="button"
                aria-label="Include {name}"
                title="Search this file with all its keys and passwords"
                onclick={() => problems.include(file)}
              >
                Include
              </button>
            {:else}
              <button class="button" aria-label="Add its target: {name}" onclick={() => problems.addTarget(file)}>
                Add its target
              </button>
            {/if}
          </li>
        {:else}
          <li class="faint small selectable">{path}</li>
        {/if}
      {/each}
    </Fold>
  {/each}
</Section>

<style>
  .entry {
    padding: var(--space-half) 0;
  }
  .grow {
    padding-right: var(--space-2);
  }
</style>
