import { expect, test } from 'vitest';
import { cell } from '../testing/tables';
import { quotationOf, standing } from './cells';

test('an answer is cut out of its sentence where it stands as whole words', () => {
  const sentence = 'The money is due in one month.';
  expect(quotationOf(cell(0, { sentence, answer: 'one' }))).toEqual({
    before: 'The money is due in ',
    answer: 'one',
    after: ' month.',
  });
  expect(quotationOf(cell(0, { sentence: '东京的法律', answer: '法律' })).before).toBe('东京的');
  expect(quotationOf(cell(0, { sentence, answer: null }))).toEqual({ before: sentence, answer: '', after: '' });
});

test('no suggestion is called certain', () => {
  expect(standing(cell(0, { confidence: 0.999 }))).toBe('Suggested, 99% likely');
});
