// The document on show, and the passage that is pointed out in it.

import { api } from '../api/commands';
import type { DocumentRef } from '../api/types/DocumentRef';
import type { Failure } from '../api/types/Failure';
import type { Focus } from '../api/types/Focus';
import type { Hit } from '../api/types/Hit';
import type { Match } from '../api/types/Match';
import type { Outline } from '../api/types/Outline';
import type { Quotation } from '../api/types/Quotation';
import type { QuoteRequest } from '../api/types/QuoteRequest';
import type { TextPassage } from '../api/types/TextPassage';
import { selected } from '../collection/selection';
import type { Column } from '../reader/column';
import { hasMatches, nextStop, stops } from '../reader/stops';
import { ofDocument, ofPassage, ofText, type Named } from '../search/subjects';
import { nameOf } from '../text/paths';
import { Finder } from './finder.svelte';
import { LatestQueue } from './latestQueue';
import { quotes } from './quotes.svelte';
import { attempt } from './toasts.svelte';
import { Generation } from './generation';

/** What the reader needs of a hit. A point of the map has no passages. */
export type Readable = Pick<Hit, 'id' | 'passages' | 'copies'>;

export interface OpenDocument {
  id: DocumentRef;
  hit: Readable;
  outline: Outline;
  query: string;
}

/** A document, and the passage that is pointed out in it. */
interface Spot {
  id: DocumentRef;
  at: Match | null;
}

/** A document that the user has left by a link or for another mail. */
interface Visit {
  hit: Readable;
  at: Match | null;
  query: string;
}

/** The words of a passage that answer a question. */
export interface QuotedPassage {
  id: DocumentRef;
  passage: number;
  quotation: Quotation;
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
  /** The zoom that the user has chosen. Without one, a page is zoomed to the column of its passage. */
  chosenZoom: number | null = $state(null);
  /** It stays until the next passage's is known, so that going down the hits does not flicker. */
  column: Column | null = $state.raw(null);
  columnZoom = $state(1);
  /** Whether the user wants the stored text of a document that has pages. */
  prefersText = $state(false);

  /** The text that the user has selected in the document. */
  selection = $state('');

  /** The user has asked for the keyboard's focus to go to the document, once that is there. */
  entering = $state(false);

  /** Asks the pages to turn to this one. */
  turn: { page: number } | null = $state.raw(null);
  /** The index of the passage that the view has been scrolled to. */
  inView = $state(0);
  showsDetails = $state(false);
  /** The way back from the document on show to the hit, the latest last. */
  trail: Visit[] = $state.raw([]);

  #quoted: QuotedPassage | null = $state.raw(null);

  finder: Finder = new Finder(this);
  showsPages: boolean = $derived(this.document?.outline.view === 'pages' && !this.prefersText);
  zoom: number = $derived(this.chosenZoom ?? (this.showsPages ? this.columnZoom : 1));

  /** While a text is being found, its places are marked in place of the query's. */
  focus: Focus = $derived({
    query: this.finder.open ? this.finder.query : (this.document?.query ?? ''),
    passage: this.at?.index ?? null,
    quotation: this.#quotation,
  });
  stops: Match[] = $derived(this.document ? stops(this.document.hit, this.document.outline, this.document.query) : []);
  /** What is listed beside the page and marked along the scroll bar, and the position of the one that the user is at. */
  matches: Match[] = $derived.by(() => {
    if (this.finder.open) return this.finder.found;
    return this.document && hasMatches(this.document.hit, this.document.query) ? this.stops : [];
  });
  matchAt: number = $derived(
    this.matches.findIndex((match) =>
      this.finder.open ? match === this.finder.current : match.index === this.at?.index,
    ),
  );

  /** The document as a subject, and the narrowest part of it that the user has singled out. */
  whole: Named | null = $derived(this.document && ofDocument(this.document.id, nameOf(this.document.outline)));
  part: Named | null = $derived.by(() => {
    if (!this.document) return null;
    if (this.selection) return ofText(this.selection);
    return this.at && ofPassage(this.document.id, nameOf(this.document.outline), this.at.index);
  });

  #coming: Spot | null = $state.raw(null);
  #generation = new Generation();
  #outlines = new LatestQueue();
  #passages = new LatestQueue();

  /** Whether another document is on its way. */
  get loading(): boolean {
    return this.#coming !== null;
  }

  open(hit: Readable, passage: Match | undefined, query: string): void {
    const at = passage && hasMatches(hit, query) ? { index: passage.index, page: passage.page } : null;
    this.trail = [];
    this.#show({ hit, at, query });
  }

  /** Goes on from the document on show to another, or to another place in it. Back returns to the passage `from`. */
  visit(id: DocumentRef, at: Match | null, { query = '', from = this.at } = {}): void {
    const shown = this.document;
    if (!shown) return;
    this.trail = [...this.trail, { hit: shown.hit, at: from, query: shown.query }];
    const stays = shown.id.file === id.file && shown.id.document === id.document;
    this.#show(stays ? { ...shown, at } : { hit: { id, passages: [], copies: [] }, at, query });
    this.entering = true;
  }

  /** Has an answer marked whenever its passage is pointed out. It may come after the document, or before. */
  markQuotation(quoted: QuotedPassage | null): void {
    const before = JSON.stringify(this.#quotation);
    this.#quoted = quoted;
    if (JSON.stringify(this.#quotation) !== before) this.point(this.at && { ...this.at });
  }

  /** Says whether there was a way back. */
  back(): boolean {
    const visit = this.trail.at(-1);
    if (!visit) return false;
    this.trail = this.trail.slice(0, -1);
    this.#show(visit);
    return (this.entering = true);
  }

  /** Asks again what describes the document on show. The view stays where it is. */
  async refresh(): Promise<void> {
    const shown = this.document;
    if (!shown) return;
    const { title, details } = await api.outline(shown.id, shown.query);
    if (this.document === shown) this.document = { ...shown, outline: { ...shown.outline, title, details } };
  }

  /** The last document stays on show until this one is ready, so that going down the hits does not flicker. */
  #show({ hit, at, query }: Visit): void {
    this.#generation.next();
    this.finder.hide();
    const shown = this.document;
    if (shown?.id.file === hit.id.file && shown.id.document === hit.id.document && shown.query === query) {
      this.#coming = null;
      return this.point(at);
    }
    this.#coming = { id: hit.id, at };
    this.#generation.ask(
      this.#outlines,
      () => api.outline(hit.id, query),
      (outline) => {
        this.document = { id: hit.id, hit, outline, query };
        this.selection = '';
        if (this.chosenZoom === 1) this.chosenZoom = null;
        if (!at) this.column = null;
        this.failure = this.#coming = null;
        this.point(at);
        // The user may have begun to find in it while it was on its way.
        if (this.finder.open) this.finder.type(this.finder.text);
      },
      (failure) => {
        this.close();
        this.failure = failure;
      },
    );
  }

  close(): void {
    this.#generation.next();
    this.document = this.failure = this.at = this.passage = this.#coming = this.#quoted = null;
    this.entering = this.showsDetails = false;
    this.trail = [];
    this.finder.hide();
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
    if (this.finder.active) return this.finder.step(direction);
    const stop = nextStop(this.stops, this.at?.index ?? null, direction);
    if (stop) this.point({ ...stop });
  }

  goToMatch(position: number): void {
    const stop = this.stops[position];
    if (this.finder.open) this.finder.goTo(this.finder.found[position]);
    else if (stop) this.point({ ...stop });
  }

  toggleText(): void {
    this.prefersText = !this.prefersText;
    this.entering = true;
  }

  zoomBy(direction: 1 | -1): void {
    const beyond = ZOOMS.filter((zoom) => (zoom - this.zoom) * direction > 0);
    this.chosenZoom = beyond.at(direction === 1 ? 0 : -1) ?? this.zoom;
  }

  /** Goes to the whole page, and from there back to the passage's column. */
  resetZoom(): void {
    this.chosenZoom = this.chosenZoom === 1 ? null : 1;
  }

  async openFile(): Promise<void> {
    // A note that Zotero keeps in its database has no file of its own.
    if (!this.loading && this.document?.outline.file_type === 'note' && this.document.outline.app)
      return this.openInApp();
    if (this.#meant) await attempt(api.openFile(this.#meant.id.file));
  }

  /** In Zotero or Obsidian. */
  async openInApp(): Promise<void> {
    const spot = this.#meant;
    if (spot) await attempt(api.openInApp(spot.id, spot.at?.index ?? null));
  }

  async revealFile(): Promise<void> {
    if (this.#meant) await attempt(api.revealFile(this.#meant.id.file));
  }

  async copyPath(): Promise<void> {
    if (this.document) await attempt(api.copyText(this.document.outline.path), 'Path copied');
  }

  async copyLink(): Promise<void> {
    const spot = this.#meant;
    if (spot) await attempt(api.link(spot.id, spot.at?.index ?? 0).then(api.copyText), 'Link copied');
  }

  get canQuote(): boolean {
    return this.at !== null || this.selection !== '';
  }

  /** What is selected, and else the passage that is pointed out. */
  get toQuote(): QuoteRequest | null {
    const [spot, selection] = [this.#meant, this.loading ? null : selected()];
    if (spot && selection) return { id: spot.id, ...selection };
    return spot?.at ? { id: spot.id, passage: spot.at.index, page: null, selection: null } : null;
  }

  async copyQuote(): Promise<void> {
    const request = this.toQuote;
    if (request) await attempt(api.quote(request).then(api.copyText), 'Quote copied');
  }

  async collect(): Promise<void> {
    const request = this.toQuote;
    if (request) await quotes.collect([request]);
  }

  get #quotation(): Quotation | undefined {
    const quoted = this.#quoted;
    const isPointedOut = quoted?.id.document === this.document?.id.document && quoted?.passage === this.at?.index;
    return isPointedOut && !this.finder.open ? quoted?.quotation : undefined;
  }

  /** A double click, or a key right after Down, means the chosen hit, and not the document that is still on show. */
  get #meant(): Spot | null {
    return this.#coming ?? (this.document && { id: this.document.id, at: this.at });
  }
}

export const reader = new Reader();
