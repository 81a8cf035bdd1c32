import { expect, test } from 'vitest';
import { byline, documentDate } from './format';

test('a date says when it is only the file’s', () => {
  const date = new Date(2024, 0, 31, 12).getTime() / 1000;
  expect(documentDate({ date, own_date: '2024-01-30' })).toBe('Jan 30, 2024');
  expect(documentDate({ date, own_date: '2024' })).toBe('2024');
  expect(documentDate({ date, own_date: null })).toBe('Modified Jan 31, 2024');
  expect(documentDate({ date: 0 })).toBe('');
});

test('a byline names up to two authors, and a year only beside them', () => {
  expect(byline(['Lu', 'Kan'], 2023)).toBe('Lu and Kan, 2023');
  expect(byline(['Karpukhin', 'Oğuz', 'Min'], 2020)).toBe('Karpukhin et al., 2020');
  expect(byline(['Ada Byron'], null)).toBe('Ada Byron');
  expect(byline([], 2020)).toBe('');
});
