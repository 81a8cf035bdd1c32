// Embedding servers, and the sources that are kept from them. The overview lists both.

import { api } from '../api/commands';
import { toFailure } from '../api/failure';
import type { Failure } from '../api/types/Failure';
import type { NewRemote } from '../api/types/NewRemote';
import type { Source } from '../api/types/Source';
import { attempt } from './toasts.svelte';

/** Gives why it was refused, which is shown beside the fields. */
export function addServer(server: NewRemote): Promise<Failure | null> {
  return api.addRemote(server).then(() => null, toFailure);
}

export function removeServer(url: string): Promise<boolean> {
  return attempt(api.removeRemote(url), 'Server removed');
}

export function plainHttpWarning(url: string): Promise<string | null> {
  return api.plainHttpWarning(url);
}

export function setLocalOnly(source: Source, marked: boolean): Promise<boolean> {
  return attempt(api.setLocalOnly(source.id, marked));
}

export function addLocalOnlyFolders(): Promise<boolean> {
  return attempt(api.pickLocalOnlyFolders());
}
