// Key combinations, written as `Mod+Shift+G`. `Mod` is Command on a Mac and Ctrl elsewhere.

export const IS_MAC = navigator.userAgent.includes('Mac OS');

const NAMES: Record<string, string> = {
  Mod: IS_MAC ? '⌘' : 'Ctrl',
  ArrowUp: '↑',
  ArrowDown: '↓',
  ArrowLeft: '←',
  ArrowRight: '→',
  Escape: 'Esc',
};

function parts(combination: string): string[] {
  return combination.split(/\+(?!$)/);
}

export function keyCaps(combination: string): string[] {
  return parts(combination).map((part) => NAMES[part] ?? part);
}

/** WebKit ends a composition before it sends the key that ended it, and only the legacy code 229 tells. */
export function isComposing(event: KeyboardEvent): boolean {
  return event.isComposing || event.keyCode === 229;
}

export function matches(combination: string, event: KeyboardEvent): boolean {
  const wanted = parts(combination);
  const key = wanted.pop() ?? '';
  const typed = event.target instanceof Element && event.target.matches('input, textarea, select');
  if (isComposing(event) || (typed && wanted.length === 0 && key.length === 1)) return false;
  // Whether a sign or a digit takes Shift depends on the keyboard's layout.
  const anyShift = /^[^A-Z]$/.test(key);
  // A layout without Latin letters still has their keys.
  const byPlace = /^[^\p{ASCII}]$/u.test(event.key) && event.code === `Key${key}`;
  return (
    (event.key.toLowerCase() === key.toLowerCase() || byPlace) &&
    (IS_MAC ? event.metaKey : event.ctrlKey) === wanted.includes('Mod') &&
    event.altKey === wanted.includes('Alt') &&
    (anyShift || event.shiftKey === wanted.includes('Shift'))
  );
}
