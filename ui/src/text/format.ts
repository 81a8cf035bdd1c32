// Numbers, times and places in words.

import type { MissingModel } from '../api/types/MissingModel';
import type { Place } from '../api/types/Place';
import { SLIDE_TYPES } from '../api/types/slideTypes';

/** The locale that Rust has named, if it is well-formed. Without one, the web view takes its own. */
function systemLocale(): string | undefined {
  const { systemLocale: named } = globalThis as { systemLocale?: string | null };
  try {
    return Intl.getCanonicalLocales(named ?? [])[0];
  } catch {
    return undefined;
  }
}

const LOCALE = systemLocale();
const NUMBERS = new Intl.NumberFormat(LOCALE, { maximumFractionDigits: 1 });
const DATES = new Intl.DateTimeFormat(LOCALE, { dateStyle: 'medium' });
const TIMES = new Intl.DateTimeFormat(LOCALE, { dateStyle: 'medium', timeStyle: 'short' });
const MONTHS = new Intl.DateTimeFormat(LOCALE, { year: 'numeric', month: 'short' });

/** With one decimal at most. */
export function number(value: number): string {
  return NUMBERS.format(value);
}

export function count(value: number, one: string, many: string = `${one}s`): string {
  return `${number(value)} ${value === 1 ? one : many}`;
}

export function bytes(value: number): string {
  if (value >= 999.5e6) return `${number(value / 1e9)} GB`;
  if (value >= 999.5e3) return `${number(Math.round(value / 1e6))} MB`;
  return `${number(Math.ceil(value / 1e3))} kB`;
}

/** The words on a button that downloads these. */
export function downloadOf(models: MissingModel[]): string {
  const total = models.reduce((sum, model) => sum + (model.bytes ?? NaN), 0);
  return total ? `Download ${bytes(total)}` : 'Download';
}

/** No more exact than an estimate deserves. */
export function duration(seconds: number): string {
  if (seconds < 50) return 'under a minute';
  const minutes = Math.round(seconds / 60);
  if (minutes < 90) return `about ${minutes} min`;
  const hours = Math.round(minutes / 60);
  return hours < 48 ? `about ${hours} h` : `about ${Math.round(hours / 24)} days`;
}

/** Empty where a file has no time, or one that no calendar holds. */
export function date(seconds: number, withTime: boolean = false): string {
  const moment = new Date(seconds * 1000);
  return seconds === 0 || Number.isNaN(moment.getTime()) ? '' : (withTime ? TIMES : DATES).format(moment);
}

/** `2024`, `2024-01` or `2024-01-31`, as exactly as it is known. */
export function day(written: string): string {
  const [year = 0, month, dayOfMonth] = written.split('-').map(Number);
  const moment = new Date(year, (month ?? 1) - 1, dayOfMonth ?? 1);
  return !month || Number.isNaN(moment.getTime()) ? written : (dayOfMonth ? DATES : MONTHS).format(moment);
}

/** A document's one date. Where it has none of its own, the words say that this is its file's. */
export function documentDate({ date: seconds, own_date: own }: { date: number; own_date?: string | null }): string {
  if (own) return day(own);
  return date(seconds) && `Modified ${date(seconds)}`;
}

export function hasSlides(fileType: string): boolean {
  return SLIDE_TYPES.includes(fileType);
}

/** Who wrote a document and when. A year alone says too little, since most files give the day they were made. */
export function byline(authors: string[], year: number | null): string {
  const names = authors.length > 2 ? `${authors[0]} et al.` : authors.join(' and ');
  return names && year !== null ? `${names}, ${year}` : names;
}

export function place(where: Place, fileType: string): string {
  if (where.page !== null) return `${hasSlides(fileType) ? 'slide' : 'p.'} ${where.page_label ?? where.page}`;
  return where.section ?? where.heading ?? (where.line === null ? '' : `line ${where.line}`);
}
