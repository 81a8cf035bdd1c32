// What the values of a note's properties lead to.

/** Of `[[Tomas Berg|Tomas]]`. */
export function linkIn(value: string): { target: string; label: string } | null {
  const [, target, label] = /^\[\[([^|[\]]+)(?:\|([^[\]]+))?\]\]$/.exec(value.trim()) ?? [];
  return target ? { target, label: label ?? target } : null;
}

/** Null for a property that holds no tags. */
export function tagsIn(name: string, values: string[]): string[] | null {
  if (name !== 'tags' && name !== 'tag') return null;
  return values.flatMap((value) => value.split(/\s*[,#]\s*/)).filter(Boolean);
}
