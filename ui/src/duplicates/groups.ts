// Groups of duplicates, narrowed and laid out as the lines of one list.

import type { Duplicate } from '../api/types/Duplicate';
import type { DuplicateGroup } from '../api/types/DuplicateGroup';

export type Kind = 'all' | 'versions' | 'identical';

/** A group's heading, or one of its files. One group can hold thousands, so it cannot be a line itself. */
export interface Line {
  group: DuplicateGroup;
  file: Duplicate | null;
}

/** The groups of a kind in which some file has `name` in its path or title. */
export function narrowed(groups: DuplicateGroup[], kind: Kind, name: string): DuplicateGroup[] {
  const fold = (text: string): string => text.normalize().toLowerCase();
  const wanted = fold(name.trim());
  const isNamed = ({ path, member, title }: Duplicate): boolean =>
    fold(`${path}\n${member ?? ''}\n${title}`).includes(wanted);
  return groups.filter(
    ({ identical, files }) =>
      (kind === 'all' || identical === (kind === 'identical')) && (!wanted || files.some(isNamed)),
  );
}

export function toLines(groups: DuplicateGroup[]): Line[] {
  return groups.flatMap((group) => [null, ...group.files].map((file) => ({ group, file })));
}

/** The newest file, if there can be any difference between it and `file`. */
export function counterpart({ files }: DuplicateGroup, file: Duplicate): Duplicate | undefined {
  const [newest] = files;
  return newest?.id.document === file.id.document ? undefined : newest;
}
