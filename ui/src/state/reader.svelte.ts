// The document on show, and the passage that is pointed out in it.

import { api } from '../api/commands';
import { toFailure } from '../api/failure';
import type { DocumentRef } from '../api/types/DocumentRef';
import type { Failure } from '../api/types/Failure';
import type { Focus } from '../api/types/Focus';
import type { Hit } from '../api/types/Hit';
import type { Match } from '../api/types/Match';
import type { Outline } from '../api/types/Outline';
import type { TextPassage } from '../api/types/TextPassage';
import { hasMatches, nextStop, stops } from '../reader/stops';
import { ofDocument, ofPassage, ofText, type Named } from '../search/subjects';
import { nameOf } from '../text/paths';
import { collection } from './collection.svelte';
import { Lane } from './lane';
import { attempt } from './toasts.svelte';

/** What the reader needs of a hit. A point of the map has no passages. */
export type Readable = Pick<Hit, 'id' | 'passages' | 'copies'>;

export interface OpenDocument {
  id: DocumentRef;
  hit: Readable;
  outline: Outline;
  query: string;
}

/** Multiples of the width that fits the pane. */
const ZOOMS = [0.5, 0.67, 0.8, 1, 1.25, 1.5, 2, 3];

export class Reader {
  document: OpenDocument | null = $state.raw(null);
  failure: Failure | null = $state.raw(null);
  /** The passage that is pointed out. */
  at: Match | null = $state.raw(null);
  /** Its text, once that has come. */
  passage: TextPassage | null = $state.raw(null);
  zoom = $state(1);
  /** Whether the user wants the stored text of a document that has pages. */
  prefersText = $state(false);

  /** The text that the user has selected in the document. */
  selection = $state('');

  /** Whether another document is on its way. */
  loading = $state(false);
  /** The user has asked for the keyboard's focus to go to the document, once that is there. */
  entering = $state(false);

  focus: Focus = $derived({ query: this.document?.query ?? '', passage: this.at?.index ?? null });
  stops: Match[] = $derived(this.document ? stops(this.document.hit, this.document.outline, this.document.query) : []);

  /** The document as a subject, and the narrowest part of it that the user has singled out. */
  whole: Named | null = $derived(this.document && ofDocument(this.document.id, nameOf(this.document.outline)));
  part: Named | null = $derived.by(() => {
    if (!this.document) return null;
    if (this.selection) return ofText(this.selection);
    return this.at && ofPassage(this.document.id, nameOf(this.document.outline), this.at.index);
  });

  #turn = 0;
  #outlines = new Lane();
  #passages = new Lane();

  /** The last document stays on show until this one is ready, so that going down the hits does not flicker. */
  open(hit: Readable, passage: Match | undefined, query: string): void {
    const turn = ++this.#turn;
    const at = passage && hasMatches(hit, query) ? { index: passage.index, page: passage.page } : null;
    const shown = this.document;
    if (shown?.id.file === hit.id.file && shown.id.document === hit.id.document && shown.query === query) {
      this.loading = false;
      return this.point(at);
    }
    this.loading = true;
    this.#outlines.run(async () => {
      try {
        const outline = await api.outline(hit.id, query);
        if (turn !== this.#turn) return;
        this.document = { id: hit.id, hit, outline, query };
        this.selection = '';
        this.failure = null;
        this.loading = false;
        this.point(at);
      } catch (error) {
        if (turn !== this.#turn) return;
        this.close();
        this.failure = toFailure(error);
      }
    });
  }

  close(): void {
    this.#turn += 1;
    this.document = this.failure = this.at = this.passage = null;
    this.loading = this.entering = false;
  }

  point(at: Match | null): void {
    this.at = at;
    this.passage = null;
    const { document, focus } = this;
    if (!document || !at) return;
    this.#passages.run(async () => {
      if (at !== this.at) return;
      await attempt(
        api.passages(document.id, at.index, 1, focus).then(([passage]) => {
          if (at === this.at) this.passage = passage ?? null;
        }),
      );
    });
  }

  step(direction: 1 | -1): void {
    const stop = nextStop(this.stops, this.at?.index ?? null, direction);
    if (stop) this.point({ ...stop });
  }

  toggleText(): void {
    this.prefersText = !this.prefersText;
    this.entering = true;
  }

  zoomBy(direction: 1 | -1): void {
    this.zoom = ZOOMS[ZOOMS.indexOf(this.zoom) + direction] ?? this.zoom;
  }

  async openFile(): Promise<void> {
    if (this.document) await attempt(api.openFile(this.document.id.file));
  }

  async revealFile(): Promise<void> {
    if (this.document) await attempt(api.revealFile(this.document.id.file));
  }

  async copyPath(): Promise<void> {
    if (this.document) await attempt(api.copyText(this.document.outline.path), 'Path copied');
  }

  async copyQuote(): Promise<void> {
    if (this.document && this.at)
      await attempt(api.quote(this.document.id, this.at.index).then(api.copyText), 'Quote copied');
  }

  async collect(): Promise<void> {
    if (this.document && this.at) await collection.collect(this.document.id, this.at.index);
  }
}

export const reader = new Reader();
