// How far a pass over the library's documents has got.

import type { Documents } from '../api/types/Documents';
import { count, number } from './format';

const MEANWHILE = 'You can go on working meanwhile.';

export function documentsDone(progress: Documents | null | undefined): string {
  return progress ? `${number(progress.done)} of ${count(progress.total, 'document')}. ${MEANWHILE}` : MEANWHILE;
}
