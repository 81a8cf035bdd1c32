// How each problem code is named, and what can be done about it.

import type { LucideIcon } from '@lucide/svelte';
import CloudIcon from '@lucide/svelte/icons/cloud';
import EyeOffIcon from '@lucide/svelte/icons/eye-off';
import FileIcon from '@lucide/svelte/icons/file';
import FileQuestionMarkIcon from '@lucide/svelte/icons/file-question-mark';
import FileXIcon from '@lucide/svelte/icons/file-x';
import HourglassIcon from '@lucide/svelte/icons/hourglass';
import LockIcon from '@lucide/svelte/icons/lock';
import ScanTextIcon from '@lucide/svelte/icons/scan-text';
import UnplugIcon from '@lucide/svelte/icons/unplug';
import WeightIcon from '@lucide/svelte/icons/weight';
import type { Code } from '../api/types/Code';
import type { ProblemGroup } from '../api/types/ProblemGroup';

export interface Cause {
  title: string;
  icon: LucideIcon;
  /** Whether reading the same file again might help. */
  retry: boolean;
}

const CAUSES: Partial<Record<Code, Cause>> = {
  password: { title: 'Locked with a password', icon: LockIcon, retry: false },
  'needs-ocr': { title: 'Scans that need text recognition', icon: ScanTextIcon, retry: true },
  damaged: { title: 'Damaged', icon: FileXIcon, retry: true },
  unreadable: { title: 'Could not be opened', icon: EyeOffIcon, retry: true },
  empty: { title: 'No text inside', icon: FileIcon, retry: false },
  'too-large': { title: 'Past the limits', icon: WeightIcon, retry: true },
  timeout: { title: 'Took too long to read', icon: HourglassIcon, retry: true },
  offline: { title: 'Offline', icon: UnplugIcon, retry: false },
  'online-only': { title: 'Only in the cloud', icon: CloudIcon, retry: false },
};

export function causeOf({ code, file_type: type }: ProblemGroup): Cause {
  if (code !== 'unsupported') return CAUSES[code] ?? { title: code, icon: FileXIcon, retry: true };
  return {
    title: type ? `Unsupported type: .${type}` : 'Unsupported, with no extension',
    icon: FileQuestionMarkIcon,
    retry: false,
  };
}
