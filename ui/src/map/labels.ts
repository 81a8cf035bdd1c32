// Which of the clusters' labels there is room for.

import type { Cluster } from '../api/types/Cluster';
import { clusterName } from './groups';
import { isInView, toScreen, type Spot, type View } from './view';

/** Its spot is its middle, in CSS pixels. */
export interface Label extends Spot {
  text: string;
  width: number;
}

const WORDS = 3;
const HEIGHT = 20;
const GAP = 8;

/** Where two would overlap, the earlier cluster keeps its label, and the later one tries fewer words. */
export function placeLabels(clusters: Cluster[], view: View, measure: (text: string) => number): Label[] {
  const labels: Label[] = [];
  for (const cluster of clusters.filter((cluster) => isInView(cluster, view))) {
    const { x, y: middle } = toScreen(cluster, view);
    // A lone document lies at its cluster's very middle, where the label would hide it.
    const y = cluster.count === 1 ? middle - HEIGHT : middle;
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
