// The look of each kind of callout. A kind that is not listed is a note, as in Obsidian.

import type { LucideIcon } from '@lucide/svelte';
import CircleCheckIcon from '@lucide/svelte/icons/circle-check';
import CircleQuestionMarkIcon from '@lucide/svelte/icons/circle-question-mark';
import InfoIcon from '@lucide/svelte/icons/info';
import LightbulbIcon from '@lucide/svelte/icons/lightbulb';
import QuoteIcon from '@lucide/svelte/icons/quote';
import TriangleAlertIcon from '@lucide/svelte/icons/triangle-alert';
import ZapIcon from '@lucide/svelte/icons/zap';

const LOOKS: [kinds: string[], icon: LucideIcon, tone: string][] = [
  [['tip', 'hint', 'important'], LightbulbIcon, 'added'],
  [['success', 'check', 'done'], CircleCheckIcon, 'added'],
  [['question', 'help', 'faq'], CircleQuestionMarkIcon, 'warning'],
  [['warning', 'caution', 'attention'], TriangleAlertIcon, 'warning'],
  [['danger', 'error', 'failure', 'fail', 'missing', 'bug'], ZapIcon, 'danger'],
  [['quote', 'cite'], QuoteIcon, 'text-faint'],
];

/** `tone` names a colour. `fold` is `-` where it starts folded, and `+` where it can be folded. */
export function calloutOf(written: string): { icon: LucideIcon; tone: string; fold: string | undefined } {
  const [, icon, tone] = LOOKS.find(([kinds]) => kinds.includes(written.split(/[|+-]/)[0] ?? '')) ?? [];
  return { icon: icon ?? InfoIcon, tone: tone ?? 'accent', fold: /[+-]$/.exec(written)?.[0] };
}
