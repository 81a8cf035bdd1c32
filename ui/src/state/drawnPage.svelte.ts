import { untrack } from 'svelte';
import { api } from '../api/commands';
import { toFailure } from '../api/failure';
import type { DocumentRef } from '../api/types/DocumentRef';
import type { Focus } from '../api/types/Focus';
import type { PageWord } from '../api/types/PageWord';

/** Pages that fly by, and the widths that a drag passes through, are not drawn. */
const SETTLE_MS = 100;

export interface PageRequest {
  id: DocumentRef;
  page: number;
  pixels: () => number;
  focus: () => Focus;
  /** How many quotes are collected. The words are asked for again when that changes, since they show those. */
  quotes: () => number;
  /** It is the page that the user asked for, and not one that may only be scrolling by. */
  urgent: () => boolean;
}

/** The picture and the words of one page, kept current for as long as the component that made it lives. */
export class DrawnPage {
  /** A `blob:` address. */
  picture: string | null = $state(null);
  words: PageWord[] | null = $state.raw(null);
  failure: string | null = $state(null);

  constructor({ id, page, pixels, focus, quotes, urgent }: PageRequest) {
    $effect(() => {
      const width = pixels();
      const atOnce = untrack(() => urgent() && !this.picture);
      return this.#load(
        atOnce,
        () => api.pagePicture(id, page, width),
        (bytes) => (this.picture = URL.createObjectURL(new Blob([bytes]))),
      );
    });

    $effect(() => {
      const picture = this.picture;
      return () => picture && URL.revokeObjectURL(picture);
    });

    $effect(() => {
      const wanted = focus();
      quotes();
      return this.#load(
        urgent(),
        () => api.pageWords(id, page, wanted),
        (words) => (this.words = words),
      );
    });
  }

  /** Gives the function that calls it off. */
  #load<Answer>(atOnce: boolean, ask: () => Promise<Answer>, show: (answer: Answer) => void): () => void {
    let wanted = true;
    const timer = setTimeout(
      async () => {
        try {
          const answer = await ask();
          if (wanted) show(answer);
        } catch (error) {
          if (wanted) this.failure = toFailure(error).message;
        }
      },
      atOnce ? 0 : SETTLE_MS,
    );
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }
}
