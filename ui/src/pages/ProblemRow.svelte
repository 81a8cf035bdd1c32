<script lang="ts">
  import EyeOffIcon from '@lucide/svelte/icons/eye-off';
  import FolderOpenIcon from '@lucide/svelte/icons/folder-open';
  import type { Problem } from '../api/types/Problem';
  import IconButton from '../controls/IconButton.svelte';
  import { problems } from '../state/problems.svelte';
  import { library } from '../state/library.svelte';
  import { fileName } from '../text/paths';

  interface Props {
    problem: Problem;
    retry: boolean;

    onunlock: () => void;
  }
  let { problem, retry, onunlock }: Props = $props();

  const { file, path, member, code, message } = $derived(problem);
  const name = $derived(fileName(path));
  const source = $derived(library.sources.find((source) => source.path === path));
</script>

<li class="row">
  <div class="grow">
    <p class="clip" title={path}><bdi>{name}</bdi>{member ? ` › ${member}` : ''}</p>
    <p class="faint small selectable">{message}</p>
  </div>
  {#if file !== null}
    {#if code === 'password'}
      <button class="button" aria-label="Unlock {name}" onclick={onunlock}>Unlock</button>
    {:else if code === 'online-only'}
      <button class="button" aria-label="Download {name}" onclick={() => problems.download(file)}> Download </button>
    {:else if retry}
      <button class="button" aria-label="Retry {name}" onclick={() => problems.retry(file)}> Retry </button>
    {/if}
    <IconButton icon={FolderOpenIcon} label="Show {name} in folder" onclick={() => problems.reveal(file)} />
    <IconButton icon={EyeOffIcon} label="Exclude {name}" onclick={() => problems.exclude(file)} />
  {:else if source}
    <button class="button" aria-label="Locate {name}" onclick={() => library.relocate(source)}>Locate</button>
  {/if}
</li>

<style>
  li {
    gap: var(--space-half);
    padding: var(--space-half) 0;
  }
  .grow {
    padding-right: var(--space-2);
  }
</style>
