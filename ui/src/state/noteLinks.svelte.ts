// The links to and from the note on show.

import { api } from '../api/commands';
import type { Backlink } from '../api/types/Backlink';
import type { DocumentRef } from '../api/types/DocumentRef';
import type { Note } from '../api/types/Note';
import { linkIn } from '../reader/properties';
import { Generation } from './generation';
import { LatestQueue } from './latestQueue';
import { reader } from './reader.svelte';
import { attempt, toasts } from './toasts.svelte';

class NoteLinks {
  /** The targets that lead to no document of the library. */
  missing: ReadonlySet<string> = $state.raw(new Set());
  backlinks: Backlink[] = $state.raw([]);

  #generation = new Generation();
  #queue = new LatestQueue();

  load(id: DocumentRef, { properties, styles }: Note): void {
    this.#generation.next();
    [this.missing, this.backlinks] = [new Set(), []];
    const inText = styles.filter(({ style }) => style === 'link').map(({ value }) => value);
    const inProperties = properties.flatMap(([, values]) => values.flatMap((value) => linkIn(value)?.target ?? []));
    this.#generation.ask(
      this.#queue,
      () => api.noteLinks(id, [...inText, ...inProperties]),
      ({ missing, backlinks }) => ([this.missing, this.backlinks] = [new Set(missing), backlinks]),
      (failure) => toasts.fail(failure),
    );
  }

  /** `from` is the passage that holds the link, to which Back returns. */
  async follow(target: string, from: number | null): Promise<void> {
    const note = reader.document;
    if (!note) return;
    await attempt(
      api.followNoteLink(note.id, target).then(({ id, passage }) => {
        if (reader.document !== note) return;
        reader.visit(id, passage, { from: from === null ? null : { index: from, page: null } });
        if (!passage && /#./.test(target)) toasts.note(`“${target.replace(/.*#/, '')}” is no longer in the document`);
      }),
    );
  }
}

export const noteLinks = new NoteLinks();
