// Every call into Rust. A call that fails rejects with a `Failure`.

import { invoke } from '@tauri-apps/api/core';
import type { About } from './types/About';
import type { Comparison } from './types/Comparison';
import type { Connections } from './types/Connections';
import type { DocumentRef } from './types/DocumentRef';
import type { Duplicates } from './types/Duplicates';
import type { ExportFormat } from './types/ExportFormat';
import type { Filters } from './types/Filters';
import type { Focus } from './types/Focus';
import type { KeptSearch } from './types/KeptSearch';
import type { Libraries } from './types/Libraries';
import type { LibraryMap } from './types/LibraryMap';
import type { ModelChoice } from './types/ModelChoice';
import type { Outline } from './types/Outline';
import type { Overview } from './types/Overview';
import type { PageWord } from './types/PageWord';
import type { ProfileOverrides } from './types/ProfileOverrides';
import type { Quote } from './types/Quote';
import type { Results } from './types/Results';
import type { SearchRequest } from './types/SearchRequest';
import type { Settings } from './types/Settings';
import type { SimilarRequest } from './types/SimilarRequest';
import type { Subject } from './types/Subject';
import type { TextPassage } from './types/TextPassage';
import type { TypeCount } from './types/TypeCount';
import type { Unsearched } from './types/Unsearched';

type Done = Promise<void>;

/** In CSS pixels. */
export type Zone = [left: number, top: number, width: number, height: number];

export const api = {
  overview: (): Promise<Overview> => invoke('overview'),
  libraries: (): Promise<Libraries> => invoke('libraries'),
  newLibrary: (): Done => invoke('new_library'),
  openLibrary: (path: string | null): Done => invoke('open_library', { path }),
  rebuildLibrary: (): Done => invoke('rebuild_library'),
  backupLibrary: (): Promise<boolean | null> => invoke('backup_library'),
  checkLibrary: (): Promise<string[]> => invoke('check_library'),

  pickSources: (folders: boolean): Done => invoke('pick_sources', { folders }),
  removeSource: (source: number): Done => invoke('remove_source', { source }),
  relocateSource: (source: number): Done => invoke('relocate_source', { source }),
  setExclusions: (source: number, patterns: string[]): Done => invoke('set_exclusions', { source, patterns }),
  syncNow: (): Done => invoke('sync_now'),
  pause: (): Done => invoke('pause'),
  resume: (): Done => invoke('resume'),

  models: (): Promise<ModelChoice[]> => invoke('models'),
  fetchModel: (): Done => invoke('fetch_model'),
  useModel: (name: string, overrides: ProfileOverrides): Done => invoke('use_model', { name, overrides }),
  pickModel: (): Done => invoke('pick_model'),
  getModel: (name: string): Done => invoke('get_model', { name }),
  cancelSwitch: (): Done => invoke('cancel_switch'),
  removeModel: (name: string): Done => invoke('remove_model', { name }),

  search: (request: SearchRequest): Promise<Results> => invoke('search', { request }),
  fileTypes: (): Promise<TypeCount[]> => invoke('file_types'),

  similar: (request: SimilarRequest): Promise<Results> => invoke('similar', { request }),
  setQueryZone: (zone: Zone | null): Done => invoke('set_query_zone', { zone }),
  compare: (a: Subject, b: Subject): Promise<Comparison> => invoke('compare', { a, b }),
  pickDocument: (): Promise<string | null> => invoke('pick_document'),
  duplicates: (): Promise<Duplicates> => invoke('duplicates'),
  map: (afresh: boolean): Promise<LibraryMap> => invoke('map', { afresh }),

  outline: (id: DocumentRef, query: string): Promise<Outline> => invoke('outline', { id, query }),
  passages: (id: DocumentRef, from: number, count: number, focus: Focus): Promise<TextPassage[]> =>
    invoke('passages', { id, from, count, focus }),
  pagePicture: (id: DocumentRef, page: number, width: number): Promise<ArrayBuffer> =>
    invoke('page_picture', { id, page, width }),
  pageWords: (id: DocumentRef, page: number, focus: Focus): Promise<PageWord[]> =>
    invoke('page_words', { id, page, focus }),
  openFile: (file: number): Done => invoke('open_file', { file }),
  revealFile: (file: number): Done => invoke('reveal_file', { file }),
  copyText: (text: string): Done => invoke('copy_text', { text }),

  quote: (id: DocumentRef, passage: number): Promise<string> => invoke('quote', { id, passage }),
  collect: (id: DocumentRef, passage: number): Done => invoke('collect', { id, passage }),
  quotes: (): Promise<Quote[]> => invoke('quotes'),
  collectedQuote: (quote: number): Promise<string> => invoke('collected_quote', { quote }),
  removeQuote: (quote: number): Done => invoke('remove_quote', { quote }),
  exportQuotes: (format: ExportFormat): Promise<boolean> => invoke('export_quotes', { format }),
  exportResults: (request: SearchRequest, format: ExportFormat): Promise<boolean> =>
    invoke('export_results', { request, format }),
  exportSimilar: (request: SimilarRequest, format: ExportFormat): Promise<boolean> =>
    invoke('export_similar', { request, format }),
  searches: (): Promise<KeptSearch[]> => invoke('searches'),
  keepSearch: (query: string, filters: Filters, saved: boolean): Done =>
    invoke('keep_search', { query, filters, saved }),
  forgetSearch: (search: number): Done => invoke('forget_search', { search }),

  unsearched: (): Promise<Unsearched> => invoke('unsearched'),
  retry: (files: number[]): Done => invoke('retry', { files }),
  retryGroup: (code: string): Done => invoke('retry_group', { code }),
  unlock: (file: number, password: string): Done => invoke('unlock', { file, password }),
  exclude: (file: number): Done => invoke('exclude', { file }),
  downloadFile: (file: number): Done => invoke('download_file', { file }),

  settings: (): Promise<Settings> => invoke('settings'),
  saveSettings: (settings: Settings): Done => invoke('save_settings', { settings }),
  connections: (): Promise<Connections> => invoke('connections'),
  about: (): Promise<About> => invoke('about'),
};
