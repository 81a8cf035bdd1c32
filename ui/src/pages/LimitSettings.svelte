<script lang="ts">
  import type { Limits } from '../api/types/Limits';
  import { settings } from '../state/settings.svelte';
  import Entry from './Entry.svelte';
  import Section from './Section.svelte';

  let { limits }: { limits: Limits } = $props();

  const FIELDS: { key: keyof Limits; name: string; detail?: string; unit: string }[] = [
    { key: 'file_mib', name: 'Size', unit: 'MiB' },
    {
      key: 'unpacked_mib',
      name: 'Unpacked size',
      detail: 'Of a ZIP, or of a packed format such as docx.',
      unit: 'MiB',
    },
    { key: 'nesting', name: 'Nesting', detail: 'Of archives and attachments within each other.', unit: 'levels' },
    { key: 'seconds', name: 'Time', detail: 'How long reading may go on without giving any text.', unit: 'seconds' },
    { key: 'memory_mib', name: 'Memory', unit: 'MiB' },
  ];

  function commit(key: keyof Limits, field: HTMLInputElement): void {
    if (field.reportValidity()) void settings.change({ limits: { [key]: field.valueAsNumber } });
  }
</script>

<Section title="Limits for one file">
  {#each FIELDS as { key, name, detail, unit } (key)}
    <Entry {name} {detail}>
      <input
        class="field figures"
        type="number"
        required
        min="1"
        max="1000000"
        aria-label="{name} in {unit}"
        value={limits[key]}
        onchange={(event) => commit(key, event.currentTarget)}
      />
      <span class="faint">{unit}</span>
    </Entry>
  {/each}
</Section>

<style>
  input {
    width: 96px;
  }
  span {
    width: 56px;
  }
</style>
