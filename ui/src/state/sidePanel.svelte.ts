// The list beside the page: what it holds, and the room that it needs.

import { api } from '../api/commands';
import type { DocumentRef } from '../api/types/DocumentRef';
import type { Heading } from '../api/types/Heading';
import type { Match } from '../api/types/Match';
import type { TextPassage } from '../api/types/TextPassage';
import { markPassages } from '../reader/occurrences';
import { layout } from './layout.svelte';
import { navigation } from './navigation.svelte';
import { reader, type OpenDocument } from './reader.svelte';
import { Remote } from './remote.svelte';

export type Tab = 'outline' | 'matches';

/** In pixels. A narrower reader cannot hold both the list and a page that can be read. */
const ROOMY_FROM = 720;

class SidePanel {
  tab: Tab | null = $state(null);
  /** The user has asked for the keyboard's focus to go to the list, once that is there. */
  entering = $state(false);
  readerWidth = $state(0);
  roomy: boolean = $derived(this.readerWidth >= ROOMY_FROM);

  /** It came with a find, and goes with it. */
  #offered = false;
  #tookWindow = false;

  /** Says whether it is open now. */
  toggle(tab: Tab): boolean {
    if (this.tab === tab) this.close();
    else this.#show(tab);
    this.#offered = false;
    return (this.entering = this.tab !== null);
  }

  /** An attachment for the list, or for the sentence that says why there is none. */
  enter = (element: HTMLElement): void => {
    if (!this.entering || reader.loading) return;
    element.focus();
    this.entering = false;
  };

  offerMatches(wanted: boolean): void {
    if (wanted && !this.tab) {
      this.#show('matches');
      this.#offered = true;
    } else if (!wanted && this.#offered) this.close();
  }

  /** The hits are back, so the room that it took from them is gone. */
  yieldWindow(): void {
    if (this.#tookWindow) this.close();
  }

  close(): void {
    if (this.#tookWindow) layout.readerOnly = false;
    this.tab = null;
    this.entering = this.#offered = this.#tookWindow = false;
  }

  #show(tab: Tab): void {
    this.tab = tab;
    if (this.roomy || layout.readerOnly || navigation.page !== 'search') return;
    layout.readerOnly = this.#tookWindow = true;
  }
}

export const sidePanel = new SidePanel();

export function headingsOf(id: DocumentRef): Remote<Heading[]> {
  const headings = new Remote(() => api.headings(id));
  headings.load();
  return headings;
}

/** The passage of a match, with the reason why it matches marked. */
export async function passageOf(
  { id, outline }: OpenDocument,
  { index, nth = 0 }: Match & { nth?: number },
): Promise<TextPassage | undefined> {
  const [{ pattern, active }, { query }] = [reader.finder, reader.focus];
  // The sentence that carries the meaning takes the model, so it is asked for only where no word tells.
  const byWords = pattern ?? (!active && outline.matches.some((other) => other.index === index));
  // An occurrence may run on into the next passage.
  const passages = await api.passages(id, index, 2, { query, passage: byWords ? null : index });
  return (pattern ? markPassages(passages, pattern, { index, page: null, nth }) : passages)[0];
}
