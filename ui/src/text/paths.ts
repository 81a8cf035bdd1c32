// Paths of any platform, for display.

function segments(path: string): string[] {
  // A backslash is an ordinary character in a Unix name.
  return path.split(path.startsWith('/') ? '/' : /[\\/]/).filter(Boolean);
}

export function fileName(path: string): string {
  return segments(path).at(-1) ?? path;
}

/** The folder, the file and the member, without what the title already says. */
export function trail(path: string, member: string | null, title: string): string {
  return [...segments(path).slice(-2), member].filter((step) => step && step !== title).join(' › ');
}

/** The versions of a document share their title, so a file goes by its name. A member may have none. */
export function nameOf({ path, member, title }: { path: string; member: string | null; title: string }): string {
  return member === null ? fileName(path) : title;
}

export function folderOf(path: string): string {
  return path.slice(0, -fileName(path).length - 1) || path.charAt(0);
}

/** Whether it is the folder itself, or lies in it at any depth. */
export function isWithin(path: string, folder: string): boolean {
  const own = segments(path);
  return segments(folder).every((step, index) => step === own[index]);
}

/** The folders between this one and a file in it. */
export function foldersBetween(folder: string, path: string): string[] {
  return segments(path).slice(segments(folder).length, -1);
}

/** Its name, after as many of its folders as tell it from the others. */
export function distinctName(path: string, others: string[]): string {
  const end = (of: string, steps: number): string => segments(of).slice(-steps).join('/');
  let steps = 1;
  const isShared = (): boolean => others.some((other) => other !== path && end(other, steps) === end(path, steps));
  while (steps < segments(path).length && isShared()) steps += 1;
  return end(path, steps) || path;
}
