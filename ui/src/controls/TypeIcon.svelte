<script lang="ts">
  import type { LucideIcon } from '@lucide/svelte';
  import BookOpenIcon from '@lucide/svelte/icons/book-open';
  import FileCodeIcon from '@lucide/svelte/icons/file-code';
  import FileTextIcon from '@lucide/svelte/icons/file-text';
  import GlobeIcon from '@lucide/svelte/icons/globe';
  import ImageIcon from '@lucide/svelte/icons/image';
  import MailIcon from '@lucide/svelte/icons/mail';
  import PresentationIcon from '@lucide/svelte/icons/presentation';
  import SheetIcon from '@lucide/svelte/icons/sheet';
  import { hasSlides } from '../text/format';

  let { type }: { type: string } = $props();

  const KINDS: [LucideIcon, string[]][] = [
    [MailIcon, ['eml', 'mbox', 'msg']],
    [SheetIcon, ['csv', 'tsv', 'xls', 'xlsx', 'xlsm', 'ods']],
    [ImageIcon, ['png', 'jpg', 'jpeg', 'tif', 'tiff', 'webp', 'gif', 'bmp']],
    [BookOpenIcon, ['epub']],
    [GlobeIcon, ['html', 'htm', 'xhtml']],
    [FileCodeIcon, ['json', 'ipynb', 'xml', 'py', 'rs', 'js', 'ts', 'c', 'h', 'cpp', 'go', 'java', 'sh', 'tex']],
  ];
  const Icon = $derived(
    hasSlides(type) ? PresentationIcon : (KINDS.find(([, types]) => types.includes(type))?.[0] ?? FileTextIcon),
  );
</script>

<Icon />
