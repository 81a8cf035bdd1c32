import { expect, test } from 'vitest';
import { toCorrection } from './correction';

test('only what was edited is corrected, and an emptied field says that there is none', () => {
  const before = { title: 'Tides', authors: 'Moreau, Ines', date: '2019', venue: '', doi: '', tags: 'salt, sea' };
  const now = {
    title: 'Tides ',
    authors: 'Moreau, Ines\nBerg; Lu',
    date: '',
    venue: 'Coast',
    doi: '',
    tags: 'salt, sea',
  };
  expect(toCorrection(before, now)).toEqual({
    title: null,
    authors: ['Moreau, Ines', 'Berg', ' Lu'],
    date: '',
    venue: 'Coast',
    doi: null,
    tags: null,
  });
});
