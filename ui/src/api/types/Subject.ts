import type { DocumentRef } from "./DocumentRef";

export type Subject = { "kind": "document", id: DocumentRef, passage: number | null, } | { "kind": "file", path: string, } | { "kind": "text", text: string, };
