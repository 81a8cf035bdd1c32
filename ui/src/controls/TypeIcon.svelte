<script lang="ts">
  import type { LucideIcon } from '@lucide/svelte';
  import BookOpenIcon from '@lucide/svelte/icons/book-open';
  import CalendarIcon from '@lucide/svelte/icons/calendar';
  import ContactIcon from '@lucide/svelte/icons/contact';
  import FileCodeIcon from '@lucide/svelte/icons/file-code';
  import FileTextIcon from '@lucide/svelte/icons/file-text';
  import GlobeIcon from '@lucide/svelte/icons/globe';
  import ImageIcon from '@lucide/svelte/icons/image';
  import MailIcon from '@lucide/svelte/icons/mail';
  import NotebookIcon from '@lucide/svelte/icons/notebook';
  import PresentationIcon from '@lucide/svelte/icons/presentation';
  import SheetIcon from '@lucide/svelte/icons/sheet';
  import { hasSlides } from '../text/format';

  let { type }: { type: string } = $props();

  const KINDS: [LucideIcon, string[]][] = [
    [MailIcon, ['eml', 'emlx', 'mbox', 'mbx', 'msg', 'oft', 'pst', 'ost', 'tnef']],
    [SheetIcon, ['csv', 'tsv', 'xls', 'xlsx', 'xlsm', 'xlsb', 'ods', 'numbers']],
    [ImageIcon, ['png', 'jpg', 'jpeg', 'tif', 'tiff', 'webp', 'gif', 'bmp', 'heic', 'heif']],
    [BookOpenIcon, ['epub', 'fb2']],
    [FileTextIcon, ['pages']],
    [NotebookIcon, ['one']],
    [CalendarIcon, ['ics', 'ical', 'vcs']],
    [ContactIcon, ['vcf', 'vcard']],
    [GlobeIcon, ['html', 'htm', 'xhtml', 'mht', 'mhtml']],
    [FileCodeIcon, ['json', 'ipynb', 'xml', 'py', 'rs', 'js', 'ts', 'c', 'h', 'cpp', 'go', 'java', 'sh', 'tex']],
  ];
  const Icon = $derived(
    KINDS.find(([, types]) => types.includes(type))?.[0] ?? (hasSlides(type) ? PresentationIcon : FileTextIcon),
  );
</script>

<Icon />
