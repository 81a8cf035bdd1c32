// The list of hits as rows, and how a new answer joins one that is on show.

import type { Hit } from '../api/types/Hit';
import type { PassageHit } from '../api/types/PassageHit';

/** A hit with its best passage, or one of its further passages. */
export interface Row {
  /** Also the id of the row's element. */
  key: string;
  hit: Hit;
  passage: PassageHit | undefined;
  further: boolean;
  /** On a hit's last row, how many passages it has if those are more than it shows. */
  inAll?: number;
}

/** All the passages of a hit, and whether the user wants to see them. */
export interface Whole {
  passages: PassageHit[] | null;
  shown: boolean;
}

/** How many passages a search gives of each hit. */
export const PASSAGES_A_HIT = 5;

export function hitKey(hit: Pick<Hit, 'id'>): string {
  return `hit-${hit.id.file}-${hit.id.document}`;
}

export function toRows(hits: Hit[], expanded: string[], wholes: Record<string, Whole>): Row[] {
  return hits.flatMap((found) => {
    const key = hitKey(found);
    const whole = expanded.includes(key) ? wholes[key] : undefined;
    const rest = whole?.passages?.filter(({ index }) => found.passages.every((own) => own.index !== index)) ?? [];
    const hit = whole?.shown ? { ...found, passages: [...found.passages, ...rest] } : found;
    const [best, ...others] = hit.passages;
    const further = expanded.includes(key) ? others : [];
    const rows: Row[] = [
      { key, hit, passage: best, further: false },
      ...further.map((passage) => ({ key: `${key}-${passage.index}`, hit, passage, further: true })),
    ];
    const last = rows.at(-1);
    if (last && rest.length && !whole?.shown) last.inAll = hit.passages.length + rest.length;
    return rows;
  });
}

/** Whether the same passages of the same documents lead, in the same order. */
export function sameOrder(a: Hit[], b: Hit[]): boolean {
  const order = (hits: Hit[]): string => hits.map((hit) => `${hitKey(hit)}-${hit.passages[0]?.index}`).join();
  return order(a) === order(b);
}

function paired(shown: Hit[], fresh: Hit[]): [hit: Hit, update: Hit][] {
  const byKey = new Map(fresh.map((hit) => [hitKey(hit), hit]));
  return shown.map((hit) => [hit, byKey.get(hitKey(hit)) ?? hit]);
}

/** The shown hits and passages in their order, each with what the new answer says of it. */
export function updatedInPlace(shown: Hit[], fresh: Hit[]): Hit[] {
  return paired(shown, fresh).map(([hit, update]) => ({
    ...update,
    passages: hit.passages.map((own) => update.passages.find(({ index }) => index === own.index) ?? own),
  }));
}

/** The shown hits and their snippets, under the names that the new answer gives them. */
export function withPassagesOf(shown: Hit[], fresh: Hit[]): Hit[] {
  return paired(shown, fresh).map(([{ passages }, update]) => ({ ...update, passages }));
}

/** The shown hits untouched, and then those that are new. */
export function extended(shown: Hit[], fresh: Hit[]): Hit[] {
  const keys = new Set(shown.map(hitKey));
  return [...shown, ...fresh.filter((hit) => !keys.has(hitKey(hit)))];
}
