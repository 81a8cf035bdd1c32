import { expect, test } from 'vitest';
import { keyCaps, matches } from './keys';

function press(init: KeyboardEventInit, tag: string = 'div'): KeyboardEvent {
  const event = new KeyboardEvent('keydown', init);
  document.createElement(tag).dispatchEvent(event);
  return event;
}

test('a bare sign is text in a field, and a shortcut elsewhere', () => {
  expect(matches('/', press({ key: '/' }))).toBe(true);
  expect(matches('/', press({ key: '/' }, 'input'))).toBe(false);
  expect(matches('Mod+K', press({ key: 'k', ctrlKey: true }, 'input'))).toBe(true);
});

test('Shift tells letters apart, but not signs that some layouts shift', () => {
  expect(matches('Mod+G', press({ key: 'G', ctrlKey: true, shiftKey: true }))).toBe(false);
  expect(matches('/', press({ key: '/', shiftKey: true }))).toBe(true);
  expect(matches('Mod++', press({ key: '+', ctrlKey: true, shiftKey: true }))).toBe(true);
  expect(keyCaps('Mod++')).toEqual(['Ctrl', '+']);
});

test('a Cyrillic layout has the same shortcuts', () => {
  expect(matches('Mod+K', press({ key: 'л', code: 'KeyK', ctrlKey: true }))).toBe(true);
});

test('keys belong to an input method while it composes', () => {
  expect(matches('Escape', press({ key: 'Escape', isComposing: true }))).toBe(false);
  expect(matches('Escape', press({ key: 'Escape', keyCode: 229 }))).toBe(false);
});
