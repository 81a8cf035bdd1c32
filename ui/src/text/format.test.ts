import { expect, test } from 'vitest';
import { byline } from './format';

test('a byline names up to two authors, and a year only beside them', () => {
  expect(byline(['Lu', 'Kan'], 2023)).toBe('Lu and Kan, 2023');
  expect(byline(['Karpukhin', 'Oğuz', 'Min'], 2020)).toBe('Karpukhin et al., 2020');
  expect(byline(['Ada Byron'], null)).toBe('Ada Byron');
  expect(byline([], 2020)).toBe('');
});
