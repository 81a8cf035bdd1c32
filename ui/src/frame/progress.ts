// The work on the library, as one line for the status bar.

import type { Overview } from '../api/types/Overview';
import { purposeOf } from '../text/downloads';
import { bytes, count, duration, number } from '../text/format';
import { fileName } from '../text/paths';

export interface Progress {
  text: string;
  /** From 0 to 1, where the end is known. */
  fraction?: number;
  action?: 'Pause' | 'Resume' | 'Try again';
}

/** Less than this is not worth a user's thought. */
const NOTABLE_BYTES = 10e6;

function fraction(done: number, total: number | null): number | undefined {
  return total ? Math.min(done / total, 1) : undefined;
}

/** The problems that the user can do something about. */
export function problemCount({ counts }: Overview): number {
  return Math.max(0, counts.problem_count - counts.textless_pictures - counts.waiting_scans);
}

export function progress({ activity, counts, model }: Overview): Progress {
  const { error, download, paused, reading, embedding, recognising } = activity;
  if (download) {
    const { name, done_bytes: done, total_bytes: total } = download;
    return {
      text: `Downloading ${purposeOf(name, model)} · ${bytes(done)}${total ? ` of ${bytes(total)}` : ''}`,
      fraction: fraction(done, total),
    };
  }
  if (error) return { text: error.message, action: 'Try again' };
  if (paused) {
    const files = counts.unread + (counts.pending ? 0 : counts.waiting_scans);
    const left = files ? count(files, 'file') : count(counts.pending, 'passage');
    return { text: `${paused === 'battery' ? 'Paused on battery' : 'Paused'} · ${left} to go`, action: 'Resume' };
  }
  if (reading) {
    const { done, total, file } = reading;
    if (!total) return { text: 'Looking for files…', action: 'Pause' };
    const text = [`Reading ${number(done)} of ${count(total, 'file')}`, file && fileName(file)]
      .filter(Boolean)
      .join(' · ');
    return { text, fraction: fraction(done, total), action: 'Pause' };
  }
  if (embedding) {
    const { done, total, seconds_left: seconds, bytes_needed: needed } = embedding;
    const parts = [
      `Embedding ${number(done)} of ${count(total, 'passage')}`,
      seconds !== null && duration(seconds),
      needed >= NOTABLE_BYTES && `${bytes(needed)} more on disk`,
      counts.waiting_scans > 0 && `then ${count(counts.waiting_scans, 'scan')}`,
    ];
    return { text: parts.filter(Boolean).join(' · '), fraction: fraction(done, total), action: 'Pause' };
  }
  if (recognising) {
    const { done, total } = recognising;
    return {
      text: `Recognising text in ${number(done)} of ${count(total, 'scan')} · all other text is searchable`,
      fraction: fraction(done, total),
      action: 'Pause',
    };
  }
  const documents = count(counts.documents, 'document');
  if (counts.waiting_scans) return { text: `${documents} · ${count(counts.waiting_scans, 'scan')} to read` };
  if (!model.ready) return { text: `${documents} · searched by words only` };
  if (counts.unread) return { text: `${documents} · ${count(counts.unread, 'file')} to read` };
  if (counts.pending) return { text: `${documents} · ${count(counts.pending, 'passage')} to embed` };
  return { text: `${documents} · up to date` };
}
