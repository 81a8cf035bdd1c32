import { expect, test } from 'vitest';
import type { PageWord } from '../api/types/PageWord';
import type { Span } from '../api/types/Span';
import { passage, plain } from '../testing/samples';
import { markPassages, markWords, occurrences, toPattern } from './occurrences';
import type { Marked } from './styles';

const pattern = (text: string): RegExp => toPattern(text) ?? /nothing/g;
const shown = (pieces: Marked<Pick<Span, 'text' | 'word'>>[]): string =>
  pieces.map(({ text, word, current }) => (current ? `<${text}>` : word ? `[${text}]` : text)).join('');

test.each([
  ['LEASE', 'A lease, released.', 2],
  ['leases', 'A lease', 0],
  ['a.c (1)', 'abc 1, a.c (1)', 1],
  ["tenant's  notice", 'the tenant’s\nnotice', 1],
  ['certified', 'certiﬁed, cer-\ntified', 2],
  ['well-known', 'well-\nknown, wellknown', 1],
  ['résilié', 'résilié'.normalize('NFD'), 1],
  ['契約書', '契約\n書', 1],
  ['\\d+ [', '12 \\d+ [', 1],
])('%j is in %j so many times: %i', (text, body, times) => {
  expect(occurrences([passage(0, body)], pattern(text))).toHaveLength(times);
});

test('blanks alone find nothing', () => expect(toPattern(' \t')).toBeNull());

test('an occurrence belongs to the passage in which it starts, and is marked in all that it runs over', () => {
  const passages = [passage(4, 'Rent due. Rent', { headings: [plain('Rent due')] }), passage(5, 'due, and rent due')];
  const found = occurrences(passages, pattern('rent due'));
  expect(found.map(({ index, nth }) => `${index}.${nth}`)).toEqual(['4.0', '4.1', '4.2', '5.0']);
  const marked = markPassages(passages, pattern('rent due'), found[2] ?? null);
  expect(marked.map(({ headings, body }) => `${shown(headings)}|${shown(body)}`)).toEqual([
    '[Rent due]|[Rent due]. <Rent>',
    '|<due>, and [rent due]',
  ]);
});

test('on a page, the current occurrence is counted from the start of the focused passage', () => {
  const box = { left: 0, top: 0, width: 1, height: 1, word: true, meaning: true };
  const texts = ['terminate\n', 'or ', 'terminate ', 'termi-\n', 'nate'];
  const words: PageWord[] = texts.map((text, at) => ({ ...box, text, passage: at > 0 }));
  expect(shown(markWords(words, pattern('terminate'), 1))).toBe('[terminate\n]or [terminate ]<termi-\n><nate>');
});
