import { expect, test } from 'vitest';
import type { Span } from '../api/types/Span';
import type { Style } from '../api/types/Style';
import type { Styled } from '../api/types/Styled';
import type { TextPassage } from '../api/types/TextPassage';
import { passage, plain } from '../testing/samples';
import { split, toBlocks } from './blocks';
import { withStyles } from './styles';

const text = (spans: Span[]): string => spans.map((span) => span.text).join('');

function read(passages: TextPassage[], fileType: string = 'txt'): string[] {
  return toBlocks(passages, fileType).map((block) => {
    if (block.kind === 'place') return `place: ${block.text}`;
    if (block.kind === 'table') return `table: ${block.rows.map(({ cells }) => cells.map(text).join('|')).join(' / ')}`;
    return `${block.kind}: ${block.runs.map(({ spans }) => text(spans)).join('')}`;
  });
}

test('splitting keeps marks, also where the separator straddles two spans', () => {
  const marked = { text: '\nrent', word: true, meaning: false };
  expect(split([plain('lease\n'), marked], /\n\n/g)).toEqual([[plain('lease')], [{ ...marked, text: 'rent' }]]);
});

test('a paragraph that two passages share is whole again', () => {
  expect(read([passage(0, 'One.\n\nTwo.'), passage(1, 'Three.\n\nFour.', { continues: true })])).toEqual([
    'paragraph: One.',
    'paragraph: Two. Three.',
    'paragraph: Four.',
  ]);
  expect(read([passage(0, '春。'), passage(1, '夏。', { continues: true })])).toEqual(['paragraph: 春。夏。']);
});

test('an item that starts a passage starts a line, and the lead-in of a table is a paragraph', () => {
  expect(read([passage(0, '• boots'), passage(1, '• a map', { continues: true })])).toEqual([
    'paragraph: • boots\n• a map',
  ]);
  const table = passage(0, 'The yields were:\n\nRye\t12\nOats\t9', { preformatted: true });
  expect(read([table])[0]).toBe('paragraph: The yields were:');
});

test('a short reply is no part of the headers whose passage it shares', () => {
  const mail = passage(0, 'From: Ada\nDate: 2024\n\nAgreed', { preformatted: true });
  expect(read([mail])).toEqual(['headers: From: Ada\nDate: 2024', 'paragraph: Agreed']);
});

test('each slide is named once, before its headings', () => {
  const slides = [
    passage(0, 'a', { page: 1, headings: [plain('Plan\nCosts')] }),
    passage(1, 'b', { page: 1 }),
    passage(2, 'c', { page: 2 }),
  ];
  expect(read(slides, 'pptx')).toEqual([
    'place: Slide 1',
    'heading: Plan',
    'heading: Costs',
    'paragraph: a',
    'paragraph: b',
    'place: Slide 2',
    'paragraph: c',
  ]);
});

test('rows make one table across passages, with their empty cells', () => {
  const rows = [passage(0, 'a\tb\tc', { preformatted: true }), passage(1, 'd\t\tf', { preformatted: true })];
  expect(read(rows)).toEqual(['table: a|b|c / d||f']);
});

test('code that is indented with tabs is no table, and keeps its empty lines', () => {
  const code = 'func main() {\n\tone()\n\n\ttwo()\n}';
  expect(read([passage(0, code, { preformatted: true })])).toEqual([`code: ${code}`]);
});

test('lines that were wrapped at a fixed width flow again, but lists and short lines stay', () => {
  const long = 'The boiler was looked at on Monday and the engineer says that the';
  const [block] = toBlocks([passage(0, `${long}\n${long}\nvalve\nis worn\n${long}\n- item`)], 'eml');
  expect(block).toMatchObject({ runs: [{ spans: [{ text: `${long} ${long} valve\nis worn\n${long}\n- item` }] }] });
});

test('a note’s styles keep its lines, and part a callout’s title and its code from the prose', () => {
  const text = 'Thin ice Keep off. Always.\n\nif a:\n\n\tb\n\nDone.';
  const over = (style: Style, part: string): Styled => {
    const start = text.indexOf(part);
    return { style, value: '', start: [0, start], end: [0, start + part.length] };
  };
  const styles = [over('callout-title', 'Thin ice'), over('line', 'Always.'), over('code-block', 'if a:\n\n\tb')];
  expect(read([withStyles(passage(0, text), styles)])).toEqual([
    'title: Thin ice',
    'paragraph: Keep off.\nAlways.',
    'code: if a:\n\n\tb',
    'paragraph: Done.',
  ]);
});
