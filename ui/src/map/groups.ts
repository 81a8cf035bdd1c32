// The map's points, grouped by what gives them their colour.

import type { Cluster } from '../api/types/Cluster';
import type { LibraryMap } from '../api/types/LibraryMap';
import type { MapPoint } from '../api/types/MapPoint';
import type { Source } from '../api/types/Source';

export type Colouring = 'cluster' | 'source' | 'type';

export interface Group {
  key: string;
  name: string;
  /** The name of a CSS variable. */
  colour: string;
  points: MapPoint[];
}

/** How many `--series-` colours the tokens have. */
const SERIES = 12;

export function clusterName(cluster: Cluster | undefined, words: number): string {
  return cluster?.words.slice(0, words).join(', ') || 'Other';
}

export function byDocument(points: MapPoint[]): ReadonlyMap<number, MapPoint> {
  return new Map(points.map((point) => [point.id.document, point]));
}

/** Largest first. */
export function toGroups(map: LibraryMap, colouring: Colouring, sources: Pick<Source, 'id' | 'name'>[]): Group[] {
  const field = ({ cluster: 'cluster', source: 'source', type: 'file_type' } as const)[colouring];
  const members = new Map<number | string, MapPoint[]>();
  for (const point of map.points) {
    const others = members.get(point[field]);
    if (others) others.push(point);
    else members.set(point[field], [point]);
  }

  const nameOf = (value: number | string): string => {
    if (typeof value === 'string') return value.toUpperCase() || 'No extension';
    if (colouring === 'source') return sources.find(({ id }) => id === value)?.name ?? 'Other';
    return clusterName(
      map.clusters.find(({ id }) => id === value),
      Infinity,
    );
  };
  return [...members]
    .sort(([, a], [, b]) => b.length - a.length)
    .map(([value, points], rank) => ({
      key: `${colouring}-${value}`,
      name: nameOf(value),
      // A cluster keeps its colour when another outgrows it.
      colour: `--series-${(colouring === 'cluster' ? Number(value) : rank) % SERIES}`,
      points,
    }));
}
