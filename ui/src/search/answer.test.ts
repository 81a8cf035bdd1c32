import { expect, test } from 'vitest';
import { NOWHERE, plain } from '../testing/samples';
import { quotationIn } from './answer';

test('an answer of several spans is quoted with its own sentence, however the snippet is cut', () => {
  const text = 'We know Scots law well. It is under Scots law alone. Notices go by post.';
  const snippet = [
    plain('…'),
    { ...plain('Scots '), answer: true },
    { ...plain('law'), word: true, answer: true },
    plain(' alone. Notices'),
    plain('…'),
  ];
  const passage = { ...NOWHERE, index: 0, like: null, text, snippet };
  expect(quotationIn(passage)).toEqual({ before: 'It is under ', answer: 'Scots law', after: ' alone.' });
  expect(quotationIn({ ...passage, snippet: [plain(text)] })).toBeNull();
});
