// Which folders of the sources are unfolded, and what is in them.

import { api } from '../api/commands';
import type { Folder } from '../api/types/Folder';
import { folderOf, isWithin } from '../text/paths';
import { LatestQueue } from './latestQueue';
import { attempt } from './toasts.svelte';

class FolderTree {
  open: string[] = $state.raw([]);
  contents: Record<string, Folder> = $state.raw({});
  #counting = new LatestQueue();

  /** Unfolds a source down to one of its folders. */
  reveal(source: string, folder: string): void {
    this.unfold(source);
    for (let above = folderOf(folder); above.length > source.length; above = folderOf(above)) this.unfold(above);
  }

  unfold(path: string): void {
    if (this.open.includes(path)) return;
    this.open = [...this.open, path];
    void this.#load(path);
  }

  fold(path: string): void {
    this.open = this.open.filter((other) => other !== path);
  }

  countAgain(source: string): void {
    this.#counting.run(async () => {
      for (const path of this.open.filter((path) => isWithin(path, source))) await this.#load(path);
    });
  }

  forget(): void {
    [this.open, this.contents] = [[], {}];
  }

  #load(path: string): Promise<boolean> {
    return attempt(api.folder(path).then((folder) => void (this.contents = { ...this.contents, [path]: folder })));
  }
}

export const folderTree = new FolderTree();
