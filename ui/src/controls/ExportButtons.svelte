<script lang="ts">
  import DownloadIcon from '@lucide/svelte/icons/download';
  import type { ExportFormat } from '../api/types/ExportFormat';
  import Menu, { type MenuItem } from './Menu.svelte';

  interface Props {
    what: string;
    save: (format: ExportFormat) => Promise<boolean>;
  }
  let { what, save }: Props = $props();

  const FORMATS: [ExportFormat, Omit<MenuItem, 'run'>][] = [
    ['docx', { label: 'Word', hint: '.docx', under: 'Text with citations' }],
    ['markdown', { label: 'Markdown', hint: '.md' }],
    ['csv', { label: 'CSV', hint: '.csv' }],
    ['bibtex', { label: 'BibTeX', hint: '.bib', under: 'References' }],
    ['ris', { label: 'RIS', hint: '.ris' }],
    ['csl-json', { label: 'CSL-JSON', hint: '.json' }],
  ];
</script>

<Menu
  icon={DownloadIcon}
  label="Export {what}"
  text="Export"
  items={() => FORMATS.map(([format, item]) => ({ ...item, run: () => save(format) }))}
/>
