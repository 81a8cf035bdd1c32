<script lang="ts">
  import CircleAlertIcon from '@lucide/svelte/icons/circle-alert';
  import CircleCheckIcon from '@lucide/svelte/icons/circle-check';
  import RefreshCwIcon from '@lucide/svelte/icons/refresh-cw';
  import SearchXIcon from '@lucide/svelte/icons/search-x';
  import Blank from '../controls/Blank.svelte';
  import Segments from '../controls/Segments.svelte';
  import Waiting from '../controls/Waiting.svelte';
  import Page from '../pages/Page.svelte';
  import { duplicates } from '../state/duplicates.svelte';
  import { library } from '../state/library.svelte';
  import { documentsDone } from '../text/documentsDone';
  import { count } from '../text/format';
  import GroupList from './GroupList.svelte';
  import type { Kind } from './groups';

  const KINDS: [Kind, string][] = [
    ['all', 'All'],
    ['versions', 'Versions'],
    ['identical', 'Identical'],
    ['alike', 'Alike'],
  ];

  const { found } = duplicates;
  duplicates.load();
</script>

<Page
  title="Duplicates"
  lead="Identical files, versions of one document, and documents from one template. Kindred never deletes a file."
  fills
>
  {#snippet actions()}
    {#if found.value && !found.failure}
      <button class={['button', { quiet: !found.outdated }]} disabled={found.busy} onclick={() => duplicates.reload()}>
        <RefreshCwIcon />{found.busy ? 'Looking…' : 'Look again'}
      </button>
    {/if}
  {/snippet}
  {#if found.failure}
    <Blank icon={CircleAlertIcon} title="Duplicates cannot be listed" text={found.failure.message}>
      <button class="button" onclick={() => duplicates.load()}>Try again</button>
    </Blank>
  {:else if found.value?.groups.length}
    <div class="row">
      <Segments
        label="Kind of duplicates"
        options={KINDS}
        value={duplicates.kind}
        onchange={(kind) => (duplicates.kind = kind)}
      />
      <input
        class="field grow"
        dir="auto"
        aria-label="Filter by name or folder"
        placeholder="Filter by name or folder"
        spellcheck="false"
        bind:value={duplicates.name}
      />
      <p class="total faint small figures" role="status">{count(duplicates.groups.length, 'group')}</p>
    </div>
    {#if duplicates.groups.length}
      <GroupList />
    {:else}
      <Blank icon={SearchXIcon} title="No such group" text="Try another name, or another kind." />
    {/if}
  {:else if found.value}
    <Blank
      icon={CircleCheckIcon}
      title="No duplicates"
      text="No document in this library is a copy or a version of another."
    />
  {:else if found.busy}
    <Waiting title="Looking for duplicates" text={documentsDone(library.overview?.activity.finding_duplicates)} />
  {/if}
</Page>

<style>
  .total {
    min-width: 72px;
    text-align: right;
  }
</style>
