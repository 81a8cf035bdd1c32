import type { DocumentRef } from "./DocumentRef";

export type MapPoint = { id: DocumentRef, x: number, y: number, cluster: number, source: number, file_type: string, title: string, };
