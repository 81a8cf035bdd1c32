import type { DocumentRef } from "./DocumentRef";
import type { PassageHit } from "./PassageHit";

export type Hit = { id: DocumentRef, path: string, member: string | null, title: string, file_type: string, date: number, sender: string | null, score: number, weak: boolean, offline: boolean, copies: Array<string>, passages: Array<PassageHit>, };
