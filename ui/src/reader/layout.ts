// Where each page lies in one long column, so that only those in view need exist.

import type { Match } from '../api/types/Match';
import type { PageSize } from '../api/types/PageSize';

export const PAGE_GAP = 16;

/** In CSS pixels. */
export interface PageBox {
  top: number;
  width: number;
  height: number;
}

export interface Layout {
  boxes: PageBox[];
  width: number;
  height: number;
}

/** On a large screen a page that fills the pane is harder to read, not easier. */
const WIDEST_FIT = 1000;

/** At zoom 1 each page fits the pane's width, so that one wide fold-out does not shrink all the others. */
export function layOut(pages: PageSize[], paneWidth: number, zoom: number): Layout {
  const width = Math.round(Math.max(1, Math.min(paneWidth - 2 * PAGE_GAP, WIDEST_FIT)) * zoom);
  let top = PAGE_GAP;
  const boxes = pages.map((page) => {
    const box = { top, width, height: Math.round(page.width > 0 ? (width * page.height) / page.width : width) };
    top += box.height + PAGE_GAP;
    return box;
  });
  return { boxes, width: width + 2 * PAGE_GAP, height: top };
}

/** The index of the last page that starts at or above `y`. */
export function pageAt({ boxes }: Layout, y: number): number {
  let [low, high] = [0, boxes.length - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if ((boxes[middle]?.top ?? 0) <= y) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** The pages in view and within half a pane of it, each with its number from 1. */
export function pagesNear(layout: Layout, scrollTop: number, paneHeight: number): { page: number; box: PageBox }[] {
  const first = pageAt(layout, scrollTop - paneHeight / 2);
  const last = pageAt(layout, scrollTop + paneHeight * 1.5);
  return layout.boxes.slice(first, last + 1).map((box, offset) => ({ page: first + offset + 1, box }));
}

/** Each page that has text, with its first and its last passage. */
export type PagePassages = [page: number, first: number, last: number][];

/** About where a passage lies, as if those of its page shared that evenly. */
export function passageTop({ boxes }: Layout, pages: PagePassages, { index, page }: Match): number {
  const own = pages.find(([number, first, last]) => (page ? number === page : first <= index && index <= last));
  const [number, first, last] = own ?? [page ?? 1, index, index];
  const box = boxes[number - 1];
  return box ? box.top + (box.height * (index - first + 0.5)) / (last - first + 1) : 0;
}

/** About which passage lies at `y`. */
export function passageAt(layout: Layout, pages: PagePassages, y: number): number {
  const page = pageAt(layout, y) + 1;
  const [number, first, last] = pages.findLast(([number]) => number <= page) ?? [page, 0, 0];
  const box = layout.boxes[number - 1];
  const share = box ? Math.max(0, y - box.top) / box.height : 0;
  return Math.min(last, first + Math.floor(share * (last - first + 1)));
}

/** Where the spot at `y` of one layout lies in another. */
export function carryOver(y: number, from: Layout, to: Layout): number {
  const index = pageAt(from, y);
  const [before, after] = [from.boxes[index], to.boxes[index]];
  return before?.height && after ? after.top + ((y - before.top) * after.height) / before.height : y;
}
