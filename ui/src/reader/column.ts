// The column of a page that a word stands in, and the zoom at which that can be read.

import type { PageWord } from '../api/types/PageWord';
import { linesOf, type Band } from './bands';

/** In fractions of the page. */
export interface Column {
  left: number;
  right: number;
  lineHeight: number;
}

/** In fractions of the page's width. A shorter line ends a paragraph or is a cell, and a longer one spans the page. */
const NARROWEST = 0.2;
const WIDEST = 0.52;
/** Fewer lines may be an address or a list on a page of one column. */
const FEWEST_LINES = 8;
/** In pixels: the height of a line that is easy to read, and the room on either side of the column. */
const READABLE_LINE = 17;
const MARGIN = 20;
/** A smaller gain is not worth losing sight of the other column. */
const LEAST_ZOOM = 1.15;

function quantile(values: number[], share: number): number {
  return values.sort((a, b) => a - b)[Math.round(share * (values.length - 1))] ?? 0;
}

/** Null where the word's part of the page is not set in columns. */
export function columnOf(words: PageWord[], word: Band): Column | null {
  const middle = word.left + word.width / 2;
  const lines = linesOf(words).filter(({ left, width }) => left <= middle && middle <= left + width);
  const narrow = lines.filter(({ width }) => NARROWEST < width && width <= WIDEST);
  const wide = lines.filter(({ width }) => width > WIDEST);
  // An abstract or a caption may run across the columns.
  const isAcross = wide.some(({ top, height }) => Math.abs(top - word.top) < 1.5 * height);
  if (narrow.length < FEWEST_LINES || narrow.length < 2 * wide.length || isAcross) return null;
  return {
    left: quantile(
      narrow.map(({ left }) => left),
      0.1,
    ),
    right: quantile(
      narrow.map(({ left, width }) => left + width),
      0.9,
    ),
    lineHeight: quantile(
      narrow.map(({ height }) => height),
      0.5,
    ),
  };
}

/** A zoom, and the point across the page that is in the middle of the pane, from 0 to 1. */
export interface Framing {
  zoom: number;
  middle: number;
}

export const WHOLE_PAGE: Framing = { zoom: 1, middle: 0.5 };

/**
 * The column fills the pane, or less of it once its lines can be read. All columns are kept in view where that costs
 * little. `page` is its size in pixels at zoom 1.
 */
export function framing(column: Column, page: { width: number; height: number }, paneWidth: number): Framing {
  const filling = (share: number): number => (paneWidth - 2 * MARGIN) / (share * page.width);
  const readable = READABLE_LINE / (column.lineHeight * page.height);
  const allColumns = filling(Math.max(1 - 2 * column.left, 2 * column.right - 1));
  const isOuter = Math.min(column.left, 1 - column.right) < NARROWEST;
  const showsAll = isOuter && allColumns * LEAST_ZOOM >= readable;
  const zoom = Math.min(readable, showsAll ? allColumns : filling(column.right - column.left));
  if (zoom < LEAST_ZOOM) return WHOLE_PAGE;
  return { zoom: Math.floor(zoom * 20) / 20, middle: showsAll ? 0.5 : (column.left + column.right) / 2 };
}
