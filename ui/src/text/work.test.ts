import { expect, test } from 'vitest';
import { describeWork } from './work';

test('work is counted by kind, without the kinds of which there is none', () => {
  expect(describeWork({ quotes: 2, notes: 1, corrections: 3, decisions: 0 })).toBe(
    '2 quotes, 1 note and 3 corrections',
  );
  expect(describeWork({ quotes: 0, notes: 0, corrections: 1, decisions: 2 })).toBe('1 correction and 2 decided cells');
  expect(describeWork({ quotes: 0, notes: 0, corrections: 0, decisions: 0 })).toBe('');
});
