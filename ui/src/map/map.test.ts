import { expect, test } from 'vitest';
import type { Cluster } from '../api/types/Cluster';
import { point } from '../testing/samples';
import { clear, packed, stamp } from './dots';
import { toGroups } from './groups';
import { placeLabels } from './labels';
import { fit, isInView, toMap, toScreen, toView, WHOLE } from './view';

const PANE = { width: 800, height: 500 };
const cluster = (id: number, words: string[], x: number = 0.5): Cluster => ({ id, words, count: 1, x, y: 0.5 });

test('the pointer finds the spot that is drawn under it', () => {
  const view = toView({ x: 0.2, y: 0.7, zoom: 9 }, PANE);
  expect(toScreen({ x: 0.2, y: 0.7 }, view)).toEqual({ x: 400, y: 250 });
  const { x, y } = toMap(toScreen({ x: 0.25, y: 0.6 }, view), view);
  expect([x, y]).toEqual([expect.closeTo(0.25), expect.closeTo(0.6)]);
});

test('a fitted group is wholly in view, and a lone point is not enlarged without end', () => {
  const spots = [
    { x: 0.1, y: 0.5 },
    { x: 0.2, y: 0.9 },
  ];
  const view = toView(fit(spots), PANE);
  expect([...spots, { x: 0.9, y: 0.1 }].map((spot) => isInView(spot, view))).toEqual([true, true, false]);
  expect(fit([{ x: 0.3, y: 0.3 }]).zoom).toBeLessThan(10);
});

test('groups are named and ordered by size, and a cluster keeps its own colour', () => {
  const map = {
    points: [point(1, { file_type: '' }), point(2, { cluster: 1 }), point(3, { cluster: 1, source: 2 })],
    clusters: [cluster(1, ['wing', 'flow']), cluster(0, [])],
  };
  const names = (colouring: 'source' | 'type'): string[] =>
    toGroups(map, colouring, [{ id: 1, name: 'Papers' }]).map(({ name }) => name);
  expect(toGroups(map, 'cluster', [])).toMatchObject([
    { name: 'wing, flow', colour: '--series-1' },
    { name: 'Other', colour: '--series-0' },
  ]);
  expect([names('source'), names('type')]).toEqual([
    ['Papers', 'Other'],
    ['TXT', 'No extension'],
  ]);
});

test('a label that would overlap is shortened, or else left out until there is room', () => {
  const clusters = [cluster(0, ['wing', 'flow']), cluster(1, ['cell', 'protein'], 0.7), cluster(2, ['lease'], 0.45)];
  const texts = (zoom: number): string[] =>
    placeLabels(clusters, toView({ ...WHOLE, zoom }, PANE), (text) => 8 * text.length).map(({ text }) => text);
  expect(texts(1)).toEqual(['wing, flow', 'cell']);
  expect(texts(4)).toEqual(['wing, flow', 'cell, protein', 'lease']);
});

test('the label of a few documents stands above them', () => {
  const height = (count: number): number[] =>
    placeLabels([{ ...cluster(0, ['lease']), count }], toView(WHOLE, PANE), () => 40).map(({ y }) => y);
  expect([height(9), height(90)]).toEqual([[230], [250]]);
});

test('a dot lands on its pixel on a dense screen, and one at the edge does not wrap round', () => {
  const pixels = { data: new Uint8ClampedArray(4 * 20 * 20), width: 20, height: 20 };
  const at = (x: number, y: number): number[] => [...pixels.data.slice(4 * (20 * y + x), 4 * (20 * y + x + 1))];
  const view = { width: 10, height: 10, left: 0, top: 0, side: 10 };
  clear(pixels, { r: 250, g: 251, b: 252 });
  stamp(
    pixels,
    view,
    packed([
      { x: 0.5, y: 0.25 },
      { x: 0, y: 0.75 },
    ]),
    { r: 10, g: 20, b: 30 },
    1,
    1,
  );
  expect(at(10, 5)).toEqual([10, 20, 30, 255]);
  expect([at(13, 5), at(19, 14)]).toEqual([
    [250, 251, 252, 255],
    [250, 251, 252, 255],
  ]);
});
