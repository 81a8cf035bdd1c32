import { api } from '../api/commands';
import { toFailure } from '../api/failure';
import type { DocumentRef } from '../api/types/DocumentRef';
import type { Failure } from '../api/types/Failure';
import type { TextPassage } from '../api/types/TextPassage';

/** Several screens of text, and still quick to lay out. */
export const PASSAGES_AT_ONCE = 24;

/** The unbroken run of a document's passages that the reader holds. It grows at either end. */
export class PassageWindow {
  passages: TextPassage[] = $state.raw([]);
  failure: Failure | null = $state.raw(null);
  #id: DocumentRef;
  #query: string;
  #total: number;
  #generation = 0;
  #loading = false;

  constructor(id: DocumentRef, query: string, total: number) {
    this.#id = id;
    this.#query = query;
    this.#total = total;
  }

  get busy(): boolean {
    return this.#loading;
  }

  /** Starts afresh around a passage, unless it is already here. Says whether it did. */
  async reach(index: number): Promise<boolean> {
    if (this.passages.some((passage) => passage.index === index)) {
      this.#generation += 1;
      this.#loading = false;
      return false;
    }
    const from = Math.max(0, index - PASSAGES_AT_ONCE / 3);
    return this.#load(from, PASSAGES_AT_ONCE, (fresh) => fresh);
  }

  /** Says whether anything was added. */
  async grow(direction: 1 | -1): Promise<boolean> {
    const [first, last] = [this.passages[0], this.passages.at(-1)];
    if (this.#loading || !first || !last) return false;
    const from = direction === 1 ? last.index + 1 : Math.max(0, first.index - PASSAGES_AT_ONCE);
    const to = direction === 1 ? Math.min(from + PASSAGES_AT_ONCE, this.#total) : first.index;
    if (from >= to) return false;
    return this.#load(from, to - from, (fresh) =>
      direction === 1 ? [...this.passages, ...fresh] : [...fresh, ...this.passages],
    );
  }

  async #load(from: number, count: number, join: (fresh: TextPassage[]) => TextPassage[]): Promise<boolean> {
    const generation = ++this.#generation;
    this.#loading = true;
    try {
      // With no focused passage the model is not asked, so the text comes at once.
      const fresh = await api.passages(this.#id, from, count, { query: this.#query, passage: null });
      if (generation !== this.#generation) return false;
      this.passages = join(fresh);
      this.failure = null;
      return fresh.length > 0;
    } catch (error) {
      if (generation === this.#generation) this.failure = toFailure(error);
      return false;
    } finally {
      if (generation === this.#generation) this.#loading = false;
    }
  }
}
