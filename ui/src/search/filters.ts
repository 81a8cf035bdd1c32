// Filters as values, and as the chips that show them.

import type { Filters } from '../api/types/Filters';
import { day } from '../text/format';
import { fileName, isWithin } from '../text/paths';
import { detailsOf, toggledDetail } from './details';

export const NO_FILTERS: Filters = { within: [], types: [], after: null, before: null, sender: null };

export interface Chip {
  kind: string;
  value: string;
  /** The filters that remain when this chip is removed. */
  without: Filters;
}

export function toggled(list: string[], entry: string): string[] {
  return list.includes(entry) ? list.filter((other) => other !== entry) : [...list, entry];
}

/** Any of the folders will do, so one takes the place of those around it and in it. */
export function toggledFolder(within: string[], folder: string): string[] {
  const others = within.filter((other) => !isWithin(folder, other) && !isWithin(other, folder));
  return within.includes(folder) ? toggled(within, folder) : [...others, folder];
}

export function chips(filters: Filters): Chip[] {
  const chip = (kind: string, value: string, change: Partial<Filters>): Chip => ({
    kind,
    value,
    without: { ...filters, ...change },
  });
  const { within, types, after, before, sender } = filters;
  return [
    ...within.map((path) => chip('In', fileName(path), { within: toggled(within, path) })),
    ...types.map((type) => chip('Type', type.toUpperCase(), { types: toggled(types, type) })),
    ...(after ? [chip('Since', day(after), { after: null })] : []),
    ...(before ? [chip('Before', day(before), { before: null })] : []),
    ...(sender ? [chip('From', sender, { sender: null })] : []),
    ...detailsOf(filters).map(({ kind, value }) =>
      chip(kind.charAt(0).toUpperCase() + kind.slice(1), value, toggledDetail(filters, kind, value)),
    ),
  ];
}

/** `In Contracts · Type PDF`. */
export function inWords(filters: Filters): string {
  return chips(filters)
    .map(({ kind, value }) => `${kind} ${value}`)
    .join(' · ');
}

export function sameFilters(a: Filters, b: Filters): boolean {
  const key = (filters: Filters): string =>
    JSON.stringify([
      [...filters.within].sort(),
      [...filters.types].sort(),
      filters.after,
      filters.before,
      filters.sender,
    ]);
  return key(a) === key(b);
}
