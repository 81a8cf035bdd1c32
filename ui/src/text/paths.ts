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
