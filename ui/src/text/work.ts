// The user's quotes, notes, corrections and decided cells, counted in words.

import type { UserWork } from '../api/types/UserWork';
import { count } from './format';

const LIST = new Intl.ListFormat('en-GB');

/** `2 quotes and 1 correction`. Empty where there is no work. */
export function describeWork({ quotes, notes, corrections, decisions }: UserWork): string {
  const kinds: [number, string][] = [
    [quotes, 'quote'],
    [notes, 'note'],
    [corrections, 'correction'],
    [decisions, 'decided cell'],
  ];
  return LIST.format(kinds.filter(([number]) => number > 0).map(([number, name]) => count(number, name)));
}
