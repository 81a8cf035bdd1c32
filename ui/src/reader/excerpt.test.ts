import { expect, test } from 'vitest';
import { passage } from '../testing/samples';
import { excerpt } from './excerpt';
import { markPassages } from './occurrences';

function shown(text: string, nth: number): string {
  const marked = markPassages([passage(0, text)], /rent/g, { index: 0, page: null, nth });
  return marked
    .flatMap(excerpt)
    .map(({ text, word }) => (word ? `[${text}]` : text))
    .join('');
}

test('it starts with a sentence where that is near, else with a word, and marks only its own occurrence', () => {
  const text = 'Keys. The rent is due monthly, and any tenant who withholds rent pays a fee.';
  expect(shown(text, 0)).toBe('The [rent] is due monthly, and any tenant who withholds rent pays a fee.');
  expect(shown(text, 1)).toBe('…who withholds [rent] pays a fee.');
});

test('a script with no spaces keeps its lead', () => {
  expect(shown(`${'家'.repeat(30)}rent`, 0)).toBe(`…${'家'.repeat(20)}[rent]`);
});
