<!-- Exports quotes or hits, in a format of the user's choice. -->
<script lang="ts">
  import DownloadIcon from '@lucide/svelte/icons/download';
  import type { ExportFormat } from '../api/types/ExportFormat';
  import type { ExportChoice } from '../state/quotes.svelte';
  import Menu, { type MenuItem } from './Menu.svelte';

  interface Props {
    what: string;
    /** What will be written, such as `3 selected`. */
    scope: string;
    save: (choice: ExportChoice) => Promise<boolean>;
  }
  let { what, scope, save }: Props = $props();

  let paths = false;

  function items(): MenuItem[] {
    const as = (format: ExportFormat, label: string, hint: string, under?: string): MenuItem => ({
      label,
      hint,
      under,
      run: () => save({ format, paths }),
    });
    return [
      as('docx', 'Word', '.docx', `${scope}, with citations`),
      as('markdown', 'Markdown', '.md'),
      as('csv', 'CSV', '.csv'),
      as('bibtex', 'BibTeX', '.bib', 'References only'),
      as('ris', 'RIS', '.ris'),
      as('csl-json', 'CSL-JSON', '.json'),
      { label: 'Include the files’ full paths', apart: true, checked: paths, run: () => (paths = !paths) },
    ];
  }
</script>

<Menu icon={DownloadIcon} label="Export {what}" text="Export" {items} />
