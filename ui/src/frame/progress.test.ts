import { expect, test } from 'vitest';
import { overview } from '../testing/samples';
import { problemCount, progress } from './progress';

const embedding = { done: 1204, total: 2408, seconds_left: 170, bytes_needed: 30e6 };

test('embedding tells time and disk, and can be paused', () => {
  expect(progress(overview({ embedding }))).toEqual({
    text: 'Embedding 1,204 of 2,408 passages · about 3 min · 30 MB more on disk',
    fraction: 0.5,
    action: 'Pause',
  });
});

test('a pause or an error is told in place of the work that it stopped', () => {
  expect(progress(overview({ embedding, paused: 'battery' }, { pending: 1 }))).toEqual({
    text: 'Paused on battery · 1 passage to go',
    action: 'Resume',
  });
  expect(progress(overview({ embedding, error: { code: 'disk-full', message: 'The disk is full.' } }))).toEqual({
    text: 'The disk is full.',
    action: 'Try again',
  });
});

test('a library is up to date only when nothing is left to do', () => {
  expect(progress(overview()).text).toBe('12 documents · up to date');
  expect(progress(overview({ recognising: { done: 1, total: 4, file: 'scan.pdf' } })).text).toBe(
    'Recognising text in 1 of 4 scans · all other text is searchable',
  );
  expect(progress(overview({}, { pending: 5 })).text).toBe('12 documents · 5 passages to embed');
  expect(progress(overview({}, { unread: 2 })).text).toBe('12 documents · 2 files to read');
});

test('scans that wait for their turn are work to do, and no problems', () => {
  const waiting = overview({}, { problem_count: 10, waiting_scans: 9 });
  expect([progress(waiting).text, problemCount(waiting)]).toEqual(['12 documents · 9 scans to read', 1]);
});

test('a download says what it is for', () => {
  const download = { name: 'MiniLM', done_bytes: 2e6, total_bytes: 1.24e9 };
  expect(progress(overview({ download })).text).toBe('Downloading the model that searches by meaning · 2 MB of 1.2 GB');
});
