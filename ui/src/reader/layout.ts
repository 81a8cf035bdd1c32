// Where each page lies in one long column, so that only those in view need exist.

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

/** Where the spot at `y` of one layout lies in another. */
export function carryOver(y: number, from: Layout, to: Layout): number {
  const index = pageAt(from, y);
  const [before, after] = [from.boxes[index], to.boxes[index]];
  return before?.height && after ? after.top + ((y - before.top) * after.height) / before.height : y;
}
