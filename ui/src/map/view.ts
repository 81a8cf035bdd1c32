// Where the map's unit square lies on the screen.

export interface Spot {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

/** The spot of the map that is in the middle of the pane, and how many times larger than the whole map it is drawn. */
export interface Camera extends Spot {
  zoom: number;
}

/** A spot of the map is at `left + x * side`, `top + y * side`, in CSS pixels. */
export interface View extends Size {
  left: number;
  top: number;
  side: number;
}

export const WHOLE: Camera = { x: 0.5, y: 0.5, zoom: 1 };
export const ZOOMS: [number, number] = [1, 200];

/** Room around the map for the labels at its edge. */
const MARGIN = 0.08;
/** A group of one point, or of a few close ones, is shown with its surroundings. */
const CLOSEST_FIT = 6;

export function toView({ x, y, zoom }: Camera, { width, height }: Size): View {
  const side = Math.max(1, Math.min(width, height)) * (1 - 2 * MARGIN) * zoom;
  return { width, height, side, left: width / 2 - x * side, top: height / 2 - y * side };
}

export function toScreen({ x, y }: Spot, { left, top, side }: View): Spot {
  return { x: left + x * side, y: top + y * side };
}

export function toMap({ x, y }: Spot, { left, top, side }: View): Spot {
  return { x: (x - left) / side, y: (y - top) / side };
}

export function isInView(spot: Spot, view: View): boolean {
  const { x, y } = toScreen(spot, view);
  return x >= 0 && y >= 0 && x <= view.width && y <= view.height;
}

/** The camera that shows all of `spots`. */
export function fit(spots: Spot[]): Camera {
  if (!spots.length) return WHOLE;
  let [left, top, right, bottom] = [1, 1, 0, 0];
  for (const { x, y } of spots) {
    [left, top, right, bottom] = [Math.min(left, x), Math.min(top, y), Math.max(right, x), Math.max(bottom, y)];
  }
  const zoom = Math.min(1 / Math.max(right - left, bottom - top), CLOSEST_FIT);
  return { x: (left + right) / 2, y: (top + bottom) / 2, zoom };
}

/** In CSS pixels: smaller the more crowded the points are, so that a crowd keeps its texture. */
export function dotRadius(points: number, { side }: View): number {
  return Math.max(1, Math.min((0.16 * side) / Math.sqrt(points), 5));
}
