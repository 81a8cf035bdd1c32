// Shows a collected quote in its document.

import { api } from '../api/commands';
import { toFailure } from '../api/failure';
import type { Quote } from '../api/types/Quote';
import { reader } from './reader.svelte';
import { search } from './search.svelte';

const MOST_PHRASES = 20;
/** One or more sentences, which neither are nor leave a scrap that could stand anywhere. */
const PHRASE = /.{40,}?[.!?](?= .{40})|.+/g;

/** A query's phrase is marked only within a passage or a page, so a long quote is several. */
function asPhrases(text: string): string {
  const phrases = text.replace(/["“”„«»*]/g, ' ').match(PHRASE) ?? [];
  return phrases
    .slice(0, MOST_PHRASES)
    .map((phrase) => `"${phrase}"`)
    .join(' OR ');
}

class QuoteSource {
  /** The id of the quote whose document the reader has. */
  open: number | null = $state(null);
  /** Why the quote that was asked for last is not at its place. */
  notice: { quote: number; message: string } | null = $state.raw(null);
  #wanted: Quote | null = null;

  async show(quote: Quote): Promise<void> {
    this.#wanted = quote;
    this.notice = null;
    try {
      const { id, passage } = await api.quoteSource(quote.id);
      if (this.#wanted !== quote) return;
      if (this.open === null) search.deselect();
      this.open = quote.id;
      const hit = { id, passages: [], copies: [] };
      if (passage !== null) reader.open(hit, { index: passage, page: null }, asPhrases(quote.text));
      else {
        reader.open(hit, undefined, '');
        this.notice = { quote: quote.id, message: 'The document has changed, and no longer has these words.' };
      }
      reader.entering = true;
    } catch (error) {
      if (this.#wanted !== quote) return;
      this.close();
      this.notice = { quote: quote.id, message: toFailure(error).message };
    }
  }

  close(): void {
    // A hit may have taken the reader over already.
    if (this.open !== null && search.selected === null) reader.close();
    this.open = this.notice = this.#wanted = null;
  }
}

export const quoteSource = new QuoteSource();
