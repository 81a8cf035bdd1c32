<script lang="ts">
  import EyeOffIcon from '@lucide/svelte/icons/eye-off';
  import FolderOpenIcon from '@lucide/svelte/icons/folder-open';
  import { api } from '../api/commands';
  import type { Problem } from '../api/types/Problem';
  import IconButton from '../controls/IconButton.svelte';
  import { attempt } from '../state/toasts.svelte';
  import { library } from '../state/library.svelte';
  import { fileName } from '../text/paths';

  interface Props {
    problem: Problem;
    retry: boolean;
    act: (call: Promise<void>, note?: string) => void;
    onunlock: () => void;
  }
  let { problem, retry, act, onunlock }: Props = $props();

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
      <button class="button" aria-label="Download {name}" onclick={() => act(api.downloadFile(file), 'Downloading')}>
        Download
      </button>
    {:else if retry}
      <button class="button" aria-label="Retry {name}" onclick={() => act(api.retry([file]), 'Reading again')}>
        Retry
      </button>
    {/if}
    <IconButton icon={FolderOpenIcon} label="Show {name} in folder" onclick={() => attempt(api.revealFile(file))} />
    <IconButton
      icon={EyeOffIcon}
      label="Exclude {name}"
      onclick={() => act(api.exclude(file), `${name} is left out`)}
    />
  {:else if source}
    <button class="button" aria-label="Locate {name}" onclick={() => act(api.relocateSource(source.id))}>Locate</button>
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
