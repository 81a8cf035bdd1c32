import type { DocumentRef } from "./DocumentRef";

export type Duplicate = { id: DocumentRef, path: string, member: string | null, title: string, file_type: string, date: number, newest: boolean, };
