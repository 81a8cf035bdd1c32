// A document's details as the fields of a form, and the correction that edits to those make.

import type { Correction } from '../api/types/Correction';
import type { Outline } from '../api/types/Outline';

export type Fields = Record<keyof Correction, string>;

export function toFields({ title, details }: Outline): Fields {
  return {
    title,
    authors: details.authors.join('\n'),
    date: details.date ?? '',
    venue: details.venue ?? '',
    doi: details.doi ?? '',
    tags: details.tags.join(', '),
  };
}

/** A field that was left alone is no correction, and goes on following the document. */
export function toCorrection(before: Fields, now: Fields): Correction {
  const edited = (field: keyof Fields): string | null => (now[field].trim() === before[field] ? null : now[field]);
  return {
    title: edited('title'),
    authors: edited('authors')?.split(/[\n;]/) ?? null,
    date: edited('date'),
    venue: edited('venue'),
    doi: edited('doi'),
    tags: edited('tags')?.split(/,|\s#/) ?? null,
  };
}
