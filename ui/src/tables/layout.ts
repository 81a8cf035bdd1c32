// The grid's measures, in pixels.

/** Three lines of a sentence. */
export const ROW_HEIGHT = 64;
/** Two lines of a question. */
export const HEAD_HEIGHT = 52;

const NARROWEST_COLUMN = 176;
const USUAL_COLUMN = 208;
const WIDEST_COLUMN = 400;
const ASK_FIELD = 176;

export interface Widths {
  names: number;
  column: number;
  /** Of all the columns together. */
  sheet: number;
}

/** The questions share what the names and the field for another question leave. */
export function widths(view: number, columns: number): Widths {
  const names = Math.round(Math.max(136, Math.min(view / 4.5, 240)));
  const shareOf = (room: number): number => Math.floor(room / Math.max(columns, 1));
  // Columns narrow a little where that brings all of them into view.
  const squeezed = shareOf(view - names);
  const least = squeezed < NARROWEST_COLUMN ? USUAL_COLUMN : Math.min(squeezed, USUAL_COLUMN);
  const column = Math.max(least, Math.min(shareOf(view - names - ASK_FIELD), WIDEST_COLUMN));
  return { names, column, sheet: names + columns * column + ASK_FIELD };
}
