// Correcting what describes the document on show.

import { api } from '../api/commands';
import { toFailure } from '../api/failure';
import type { Correction } from '../api/types/Correction';
import type { DocumentRef } from '../api/types/DocumentRef';
import type { Failure } from '../api/types/Failure';
import { quotes } from './quotes.svelte';
import { reader } from './reader.svelte';
import { toasts } from './toasts.svelte';

/** With no correction, it undoes those that the document has. */
export async function correct(id: DocumentRef, correction: Correction | null): Promise<Failure | null> {
  try {
    await (correction ? api.correct(id, correction) : api.undoCorrections(id));
    await reader.refresh();
  } catch (error) {
    return toFailure(error);
  }
  quotes.load();
  toasts.note(correction ? 'Details corrected' : 'Corrections undone');
  return null;
}
