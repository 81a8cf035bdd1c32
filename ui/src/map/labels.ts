// Which of the clusters' labels there is room for.

import type { Cluster } from '../api/types/Cluster';
import type { MapPoint } from '../api/types/MapPoint';
import { clusterName } from './groups';
import { isInView, toScreen, type Spot, type View } from './view';

/** Its spot is its middle, in CSS pixels. */
export interface Label extends Spot {
  text: string;
  width: number;
}

const WORDS = 3;
const HEIGHT = 20;
const GAP = 16;
/** In the middle of so few points, a label would hide a good part of them. */
const FEW = 30;

/** A cluster of few points is moved to its topmost one, above which its label then stands. */
export function anchored(clusters: Cluster[], points: MapPoint[]): Cluster[] {
  const tops = new Map<number, number>();
  for (const { cluster, y } of points) tops.set(cluster, Math.min(y, tops.get(cluster) ?? y));
  return clusters.map((cluster) =>
    cluster.count <= FEW ? { ...cluster, y: tops.get(cluster.id) ?? cluster.y } : cluster,
  );
}

/** Where two would overlap, the earlier cluster keeps its label, and the later one tries fewer words. */
export function placeLabels(clusters: Cluster[], view: View, measure: (text: string) => number): Label[] {
  const labels: Label[] = [];
  for (const cluster of clusters.filter((cluster) => isInView(cluster, view))) {
    const { x, y: middle } = toScreen(cluster, view);
    const y = cluster.count <= FEW ? Math.max(HEIGHT / 2, middle - HEIGHT) : middle;
    for (let words = Math.min(WORDS, cluster.words.length); words > 0; words--) {
      const text = clusterName(cluster, words);
      const width = measure(text) + GAP;
      const label = { text, width, x: Math.max(width / 2, Math.min(x, view.width - width / 2)), y };
      const overlaps = (other: Label): boolean =>
        Math.abs(other.y - y) < HEIGHT && Math.abs(other.x - label.x) < (other.width + width) / 2;
      if (labels.some(overlaps)) continue;
      labels.push(label);
      break;
    }
  }
  return labels;
}
