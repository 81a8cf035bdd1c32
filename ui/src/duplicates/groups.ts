// Groups of duplicates, narrowed and laid out as the lines of one list.

import type { Duplicate } from '../api/types/Duplicate';
import type { DuplicateGroup } from '../api/types/DuplicateGroup';

export type Kind = 'all' | 'versions' | 'identical' | 'alike';

/** A group's heading, or one of its files. One group can hold thousands, so it cannot be a line itself. */
export interface Line {
  group: DuplicateGroup;
  file: Duplicate | null;
}

export function kindOf({ identical, alike }: DuplicateGroup): Exclude<Kind, 'all'> {
  if (identical) return 'identical';
  return alike ? 'alike' : 'versions';
}

/** The groups of a kind in which some file has `name` in its path or title. */
export function narrowed(groups: DuplicateGroup[], kind: Kind, name: string): DuplicateGroup[] {
  const fold = (text: string): string => text.normalize().toLowerCase();
  const wanted = fold(name.trim());
  const isNamed = ({ path, member, title }: Duplicate): boolean =>
    fold(`${path}\n${member ?? ''}\n${title}`).includes(wanted);
  return groups.filter((group) => (kind === 'all' || kind === kindOf(group)) && (!wanted || group.files.some(isNamed)));
}

export function toLines(groups: DuplicateGroup[]): Line[] {
  return groups.flatMap((group) => [null, ...group.files].map((file) => ({ group, file })));
}

/** The group’s first file, which is the newest of versions, if there can be any difference between it and `file`. */
export function counterpart({ files }: DuplicateGroup, file: Duplicate): Duplicate | undefined {
  const [first] = files;
  return first?.id.document === file.id.document ? undefined : first;
}
