// Small values of the types that Rust sends.

import type { Change } from '../api/types/Change';
import type { Hit } from '../api/types/Hit';
import type { MapPoint } from '../api/types/MapPoint';
import type { Outline } from '../api/types/Outline';
import type { Overview } from '../api/types/Overview';
import type { Pair } from '../api/types/Pair';
import type { Place } from '../api/types/Place';
import type { Results } from '../api/types/Results';
import type { Settings } from '../api/types/Settings';
import type { Span } from '../api/types/Span';
import type { TextPassage } from '../api/types/TextPassage';

export const NOWHERE: Place = { page: null, page_label: null, section: null, heading: null, line: null };

export const SETTINGS: Settings = {
  device: 'auto',
  theme: 'system',
  ocr_languages: [],
  limits: { file_mib: 4096, unpacked_mib: 2048, nesting: 5, seconds: 120, memory_mib: 2048 },
  index_on_battery: false,
  rerank: true,
  serve: false,
};

export function plain(text: string): Span {
  return { text, word: false, meaning: false };
}

export function hit(file: number, passages: number[] = [0]): Hit {
  return {
    id: { file, document: file },
    path: `/notes/${file}.txt`,
    member: null,
    title: `${file}.txt`,
    file_type: 'txt',
    date: 1,
    modified: 1,
    sender: null,
    authors: [],
    tags: [],
    year: null,
    score: 1,
    weak: false,
    is_match: true,
    offline: false,
    copies: [],
    passages: passages.map((index) => ({ ...NOWHERE, index, text: 'text', snippet: [plain('text')], like: null })),
  };
}

export function results(files: number[], rest: Partial<Results> = {}): Results {
  return {
    results: files.map((file) => hit(file)),
    more: false,
    word_matches: files.length,
    unsearched: 0,
    suggestion: null,
    notice: null,
    ...rest,
  };
}

export function outline(rest: Partial<Outline> = {}): Outline {
  return {
    title: 'Lease',
    path: '/notes/lease.txt',
    member: null,
    file_type: 'txt',
    modified: 1,
    sender: null,
    details: {
      authors: [],
      date: null,
      year: null,
      tags: [],
      venue: null,
      doi: null,
      arxiv: null,
      isbn: null,
      corrected: [],
    },
    view: 'text',
    stale: null,
    pages: [],
    passage_count: 10,
    matches: [],
    page_passages: [],
    note: null,
    conversation: null,
    app: null,
    ...rest,
  };
}

export function pair(change: Change, moved: boolean = false): Pair {
  const [a, b] = [change === 'added' ? null : 'before', change === 'removed' ? null : 'after'];
  return { a, b, change, moved, a_spans: [], b_spans: [], a_page: null, b_page: null };
}

export function point(document: number, rest: Partial<MapPoint> = {}): MapPoint {
  const id = { file: document, document };
  return { id, x: 0.5, y: 0.5, cluster: 0, source: 1, file_type: 'txt', title: `${document}.txt`, ...rest };
}

export function passage(index: number, body: string, rest: Partial<TextPassage> = {}): TextPassage {
  return {
    ...NOWHERE,
    index,
    headings: [],
    body: [plain(body)],
    preformatted: false,
    continues: false,
    quoted: false,
    ...rest,
  };
}

export function overview(
  activity: Partial<Overview['activity']> = {},
  counts: Partial<Overview['counts']> = {},
): Overview {
  return {
    library: '/library.db',
    library_warning: null,
    counts: {
      documents: 12,
      passages: 40,
      pending: 0,
      unread: 0,
      problem_count: 0,
      textless_pictures: 0,
      waiting_scans: 0,
      left_out: 0,
      words_only_files: 0,
      ...counts,
    },
    words_only: [],
    unlocked: [],
    remotes: [],
    revision: '1',
    sources: [],
    model: {
      name: 'MiniLM',
      ready: true,
      download_bytes: null,
      device: 'CPU',
      fallback: null,
      switching_to: null,
      missing: [],
      offer: null,
      optional: [],
    },
    activity: {
      download: null,
      reading: null,
      recognising: null,
      finding_duplicates: null,
      laying_out_map: null,
      embedding: null,
      paused: null,
      error: null,
      ...activity,
    },
  };
}
