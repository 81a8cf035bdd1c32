// What components need of a web view, and jsdom lacks.

import { vi } from 'vitest';

vi.stubGlobal(
  'ResizeObserver',
  class {
    observe = vi.fn();
    unobserve(): void {}
    disconnect = vi.fn();
  },
);
vi.stubGlobal('matchMedia', () => Object.assign(new EventTarget(), { matches: false }));
Element.prototype.scrollIntoView = vi.fn();
HTMLCanvasElement.prototype.getContext = () => null;

/** The search box, which must have the focus. */
export function focusedBox(): HTMLInputElement {
  const box = document.querySelector<HTMLInputElement>('input[type=search]:focus');
  if (!box) throw new Error('the search box does not have the focus');
  return box;
}

export function type(text: string): void {
  const box = focusedBox();
  box.value = text;
  box.dispatchEvent(new InputEvent('input', { bubbles: true }));
}

/** Says whether the key was left to the box. */
export function press(key: string, rest: KeyboardEventInit = {}): boolean {
  return focusedBox().dispatchEvent(new KeyboardEvent('keydown', { key, bubbles: true, cancelable: true, ...rest }));
}
