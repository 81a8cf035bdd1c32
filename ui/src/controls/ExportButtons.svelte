<script lang="ts">
  import DownloadIcon from '@lucide/svelte/icons/download';
  import type { ExportFormat } from '../api/types/ExportFormat';

  interface Props {
    what: string;
    save: (format: ExportFormat) => Promise<boolean>;
  }
  let { what, save }: Props = $props();

  const FORMATS: [ExportFormat, string][] = [
    ['markdown', 'Markdown'],
    ['csv', 'CSV'],
  ];
</script>

<div>
  {#each FORMATS as [format, name], index (format)}
    {const label = $derived(`Export ${what} as ${name}`)}
    <button class="button quiet" aria-label={label} title={label} onclick={() => save(format)}>
      {#if index === 0}<DownloadIcon />{/if}{name}
    </button>
  {/each}
</div>

<style>
  div {
    display: flex;
    flex: none;
  }
</style>
