import type { Cluster } from "./Cluster";
import type { MapPoint } from "./MapPoint";

export type LibraryMap = { points: Array<MapPoint>, clusters: Array<Cluster>, };
