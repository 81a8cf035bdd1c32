// Dots stamped straight into pixels. A canvas's own circles are too slow for a large library.

import type { Spot, View } from './view';

export interface Colour {
  r: number;
  g: number;
  b: number;
}

type Pixels = Pick<ImageData, 'data' | 'width' | 'height'>;

/** For each pixel that a dot touches, its distance from the centre pixel in `data`, and its share out of 256. */
function stencil(radius: number, opacity: number, width: number): { offsets: Int32Array; shares: Int32Array } {
  const [offsets, shares]: [number[], number[]] = [[], []];
  const reach = Math.ceil(radius);
  for (let y = -reach; y <= reach; y++) {
    for (let x = -reach; x <= reach; x++) {
      const cover = Math.min(radius + 0.5 - Math.hypot(x, y), 1);
      if (cover < 0.1) continue;
      offsets.push(4 * (y * width + x));
      shares.push(Math.round(256 * cover * opacity));
    }
  }
  return { offsets: Int32Array.from(offsets), shares: Int32Array.from(shares) };
}

function blend(under: number, over: number, share: number): number {
  return under + (((over - under) * share + 128) >> 8);
}

export function clear({ data }: Pixels, { r, g, b }: Colour): void {
  data.set([r, g, b, 255]);
  const whole = new Uint32Array(data.buffer);
  whole.fill(whole[0] ?? 0);
}

/** `spots` holds x and y by turns. `radius` is in CSS pixels. A dot that crosses an edge is left out. */
export function stamp(
  pixels: Pixels,
  view: View,
  spots: Float32Array,
  { r, g, b }: Colour,
  radius: number,
  opacity: number,
): void {
  const { data, width, height } = pixels;
  const ratio = width / view.width;
  const [left, top, side] = [view.left * ratio, view.top * ratio, view.side * ratio];
  const reach = Math.ceil(radius * ratio);
  const { offsets, shares } = stencil(radius * ratio, opacity, width);
  for (let spot = 0; spot < spots.length; spot += 2) {
    const x = Math.floor(left + (spots[spot] ?? 0) * side);
    const y = Math.floor(top + (spots[spot + 1] ?? 0) * side);
    if (x < reach || y < reach || x >= width - reach || y >= height - reach) continue;
    const centre = 4 * (y * width + x);
    for (let touch = 0; touch < offsets.length; touch++) {
      const at = centre + (offsets[touch] ?? 0);
      const share = shares[touch] ?? 0;
      data[at] = blend(data[at] ?? 0, r, share);
      data[at + 1] = blend(data[at + 1] ?? 0, g, share);
      data[at + 2] = blend(data[at + 2] ?? 0, b, share);
    }
  }
}

export function packed(spots: Spot[]): Float32Array {
  const numbers = new Float32Array(2 * spots.length);
  spots.forEach(({ x, y }, index) => {
    numbers[2 * index] = x;
    numbers[2 * index + 1] = y;
  });
  return numbers;
}
