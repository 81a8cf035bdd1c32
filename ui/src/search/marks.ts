// Hits that the user has marked, so that the list follows them or leaves them.

import type { Mark } from '../api/types/Mark';
import type { SearchRequest } from '../api/types/SearchRequest';
import type { Row } from './rows';

export interface HitMark {
  side: 'like' | 'unlike';
  title: string;
  mark: Mark;
}

/** A document has one mark at most. */
export function withMark(marks: HitMark[], { hit, passage }: Row, side: HitMark['side']): HitMark[] {
  const { path, member, title } = hit;
  const others = marks.filter(({ mark }) => mark.path !== path || mark.member !== member);
  return [...others, { side, title, mark: { path, member, passage: passage?.index ?? null } }];
}

export function steering(marks: HitMark[]): Pick<SearchRequest, 'like' | 'unlike'> {
  const on = (wanted: HitMark['side']): Mark[] => marks.filter(({ side }) => side === wanted).map(({ mark }) => mark);
  return { like: on('like'), unlike: on('unlike') };
}
