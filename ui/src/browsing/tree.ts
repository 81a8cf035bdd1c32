// The folders of a source, as the lines that are on show.

import type { Folder } from '../api/types/Folder';
import type { Subfolder } from '../api/types/Subfolder';
import { fileName } from '../text/paths';

export interface TreeLine extends Subfolder {
  depth: number;
  /** Absent where it has no folders. */
  open: boolean | undefined;
  /** Its place among its siblings from 1, and their number. */
  position: number;
  siblings: number;
}

/** `opened` has what is in each open folder. */
export function toLines(source: string, opened: Record<string, Folder>, isOpen: (path: string) => boolean): TreeLine[] {
  const nested = (folders: Subfolder[], depth: number): TreeLine[] =>
    folders.flatMap((folder, index) => {
      const open = folder.has_folders ? isOpen(folder.path) : undefined;
      const line = { ...folder, depth, open, position: index + 1, siblings: folders.length };
      return [line, ...nested((open && opened[folder.path]?.folders) || [], depth + 1)];
    });
  const top = opened[source];
  if (!top) return [];
  const has_folders = top.folders.length > 0;
  return nested([{ path: source, name: fileName(source), documents: top.documents, has_folders }], 0);
}
