// Documents and text as the subjects of a search or a comparison, each with a name to show.

import type { DocumentRef } from '../api/types/DocumentRef';
import type { Subject } from '../api/types/Subject';
import { fileName } from '../text/paths';

export interface Named {
  subject: Subject;
  name: string;
  /** It is all of a document, and not a passage or a selection. */
  whole: boolean;
}

/** More than a chip has room for. */
const LONGEST_NAME = 80;

export function ofDocument(id: DocumentRef, title: string): Named {
  return { subject: { kind: 'document', id, passage: null }, name: title, whole: true };
}

export function ofPassage(id: DocumentRef, title: string, passage: number): Named {
  return { subject: { kind: 'document', id, passage }, name: `a passage of ${title}`, whole: false };
}

export function ofFile(path: string): Named {
  return { subject: { kind: 'file', path }, name: fileName(path), whole: true };
}

export function ofText(text: string): Named {
  const start = text.slice(0, LONGEST_NAME).replace(/\s+/g, ' ');
  return { subject: { kind: 'text', text }, name: `“${start}${text.length > LONGEST_NAME ? '…' : ''}”`, whole: false };
}
