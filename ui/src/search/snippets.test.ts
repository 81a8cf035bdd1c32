import { expect, test } from 'vitest';
import { textOf } from '../reader/blocks';
import { plain } from '../testing/samples';
import { fromReason } from './snippets';

test('a snippet starts at a whole word near its match', () => {
  const spans = [plain('Neither party shall at any time '), { ...plain('solicit'), word: true }, plain(' staff.')];
  expect(textOf(fromReason(spans, 11))).toBe('…any time solicit staff.');
  expect(fromReason(spans, 40)).toBe(spans);
  expect(fromReason([plain('No word is marked in this one.')], 5)).toHaveLength(1);
});
