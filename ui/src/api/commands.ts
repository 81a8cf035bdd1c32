// Every call into Rust. A call that fails rejects with a `Failure`.
// Generated from src-tauri/src/commands by scripts/test. Do not edit.

import { invoke } from '@tauri-apps/api/core';
import type { About } from './types/About';
import type { Bytes } from './types/Bytes';
import type { Cell } from './types/Cell';
import type { CellEdit } from './types/CellEdit';
import type { CellRef } from './types/CellRef';
import type { CellWork } from './types/CellWork';
import type { Code } from './types/Code';
import type { CollectedPassage } from './types/CollectedPassage';
import type { Collection } from './types/Collection';
import type { Comparison } from './types/Comparison';
import type { ComparisonFormat } from './types/ComparisonFormat';
import type { Completion } from './types/Completion';
import type { Connections } from './types/Connections';
import type { Correction } from './types/Correction';
import type { DesktopSettings } from './types/DesktopSettings';
import type { DocumentRef } from './types/DocumentRef';
import type { Duplicates } from './types/Duplicates';
import type { ExportRequest } from './types/ExportRequest';
import type { Facets } from './types/Facets';
import type { Filters } from './types/Filters';
import type { Focus } from './types/Focus';
import type { Folder } from './types/Folder';
import type { FolderEntry } from './types/FolderEntry';
import type { FolderSort } from './types/FolderSort';
import type { FoundSource } from './types/FoundSource';
import type { Heading } from './types/Heading';
import type { KeptSearch } from './types/KeptSearch';
import type { Libraries } from './types/Libraries';
import type { LibraryMap } from './types/LibraryMap';
import type { LinkTarget } from './types/LinkTarget';
import type { ModelChoice } from './types/ModelChoice';
import type { ModelTask } from './types/ModelTask';
import type { NewRemote } from './types/NewRemote';
import type { NoteLinks } from './types/NoteLinks';
import type { Outline } from './types/Outline';
import type { Overview } from './types/Overview';
import type { PageWord } from './types/PageWord';
import type { PassageHit } from './types/PassageHit';
import type { ProfileOverrides } from './types/ProfileOverrides';
import type { Quote } from './types/Quote';
import type { QuoteRequest } from './types/QuoteRequest';
import type { QuoteSource } from './types/QuoteSource';
import type { Results } from './types/Results';
import type { RowOrder } from './types/RowOrder';
import type { SearchRequest } from './types/SearchRequest';
import type { Settings } from './types/Settings';
import type { SettingsPatch } from './types/SettingsPatch';
import type { Stage } from './types/Stage';
import type { StageChannel } from './types/StageChannel';
import type { Subject } from './types/Subject';
import type { Table } from './types/Table';
import type { TableFormat } from './types/TableFormat';
import type { TableRows } from './types/TableRows';
import type { TableScope } from './types/TableScope';
import type { TextPassage } from './types/TextPassage';
import type { Unsearched } from './types/Unsearched';
import type { UserWork } from './types/UserWork';

export const api = {
  desktopSettings: (): Promise<DesktopSettings> => invoke('desktop_settings'),
  /** `keys` are such as `CmdOrCtrl+Shift+Space`, or none for no shortcut. */
  setShortcut: (keys: string | null): Promise<void> => invoke('set_shortcut', { keys }),
  stayInTray: (tray: boolean): Promise<void> => invoke('stay_in_tray', { tray }),
  startAtLogin: (on: boolean): Promise<void> => invoke('start_at_login', { on }),
  hideQuick: (): Promise<void> => invoke('hide_quick'),
  /** Leaves quick search for the main window, at a passage if one is given. */
  showInMain: (at: [DocumentRef, number] | null): Promise<void> => invoke('show_in_main', { at }),
  link: (id: DocumentRef, passage: number): Promise<string> => invoke('link', { id, passage }),
  /** Where the link leads that Kindred was last opened with, once. */
  takeLink: (): Promise<LinkTarget | null> => invoke('take_link'),
  folder: (path: string): Promise<Folder> => invoke('folder', { path }),
  listing: (path: string, sort: FolderSort, descending: boolean): Promise<Array<DocumentRef>> => invoke('listing', { path, sort, descending }),
  entries: (ids: Array<DocumentRef>): Promise<Array<FolderEntry | null>> => invoke('entries', { ids }),
  /** Adds tags to documents or takes them away, and gives how many documents changed. */
  setTagged: (ids: Array<DocumentRef>, tags: Array<string>, tagged: boolean): Promise<number> => invoke('set_tagged', { ids, tags, tagged }),
  copyText: (text: string): Promise<void> => invoke('copy_text', { text }),
  quote: (request: QuoteRequest): Promise<string> => invoke('quote', { request }),
  /** Gives how many were new to the collection. */
  collect: (collection: number, requests: Array<QuoteRequest>): Promise<number> => invoke('collect', { collection, requests }),
  collectedIn: (ids: Array<DocumentRef>): Promise<Array<Array<CollectedPassage>>> => invoke('collected_in', { ids }),
  collections: (): Promise<Array<Collection>> => invoke('collections'),
  addCollection: (name: string): Promise<number> => invoke('add_collection', { name }),
  renameCollection: (collection: number, name: string): Promise<void> => invoke('rename_collection', { collection, name }),
  removeCollection: (collection: number): Promise<void> => invoke('remove_collection', { collection }),
  /** The quotes of all collections, in their order. */
  quotes: (): Promise<Array<Quote>> => invoke('quotes'),
  findQuotes: (query: string): Promise<Array<Quote>> => invoke('find_quotes', { query }),
  quoteSource: (quote: number): Promise<QuoteSource> => invoke('quote_source', { quote }),
  setNote: (quote: number, note: string): Promise<void> => invoke('set_note', { quote, note }),
  moveQuote: (quote: number, collection: number, index: number): Promise<void> => invoke('move_quote', { quote, collection, index }),
  collectedQuote: (quote: number): Promise<string> => invoke('collected_quote', { quote }),
  removeQuote: (quote: number): Promise<void> => invoke('remove_quote', { quote }),
  restoreQuote: (quote: number): Promise<void> => invoke('restore_quote', { quote }),
  /** The best passage of every hit that really matches, also beyond the request's limit. */
  allMatches: (request: SearchRequest, subject: Subject | null): Promise<Array<QuoteRequest>> => invoke('all_matches', { request, subject }),
  /** Gives how many quotes were written, or nothing if the user chose no file. */
  exportCollection: (collection: number, request: ExportRequest): Promise<number | null> => invoke('export_collection', { collection, request }),
  /** Gives how many passages were written, or nothing if the user chose no file. */
  exportPassages: (passages: Array<QuoteRequest>, request: ExportRequest): Promise<number | null> => invoke('export_passages', { passages, request }),
  overview: (): Promise<Overview> => invoke('overview'),
  about: (): Promise<About> => invoke('about'),
  checkLibrary: (): Promise<Array<string>> => invoke('check_library'),
  libraries: (): Promise<Libraries> => invoke('libraries'),
  newLibrary: (): Promise<void> => invoke('new_library'),
  openLibrary: (path: string | null): Promise<void> => invoke('open_library', { path }),
  backupLibrary: (): Promise<boolean> => invoke('backup_library'),
  rebuildLibrary: (): Promise<void> => invoke('rebuild_library'),
  models: (): Promise<Array<ModelChoice>> => invoke('models'),
  /** Downloads what the overview names as missing: the library's model, and then the reranker. */
  fetchModel: (): Promise<void> => invoke('fetch_model'),
  /** Downloads the model for this task that the overview names as optional. */
  fetchOptionalModel: (task: ModelTask): Promise<void> => invoke('fetch_optional_model', { task }),
  declineOffer: (name: string): Promise<void> => invoke('decline_offer', { name }),
  useModel: (name: string, overrides: ProfileOverrides): Promise<void> => invoke('use_model', { name, overrides }),
  pickModel: (): Promise<void> => invoke('pick_model'),
  getModel: (name: string): Promise<void> => invoke('get_model', { name }),
  /** Times the model on each device. The list of models then has its speed. */
  measureModel: (name: string): Promise<void> => invoke('measure_model', { name }),
  cancelSwitch: (): Promise<void> => invoke('cancel_switch'),
  removeModel: (name: string): Promise<void> => invoke('remove_model', { name }),
  unsearched: (): Promise<Unsearched> => invoke('unsearched'),
  retry: (files: Array<number>): Promise<void> => invoke('retry', { files }),
  unlock: (file: number, password: string): Promise<void> => invoke('unlock', { file, password }),
  /** Forgets the text that was read from these files with a password. */
  lock: (files: Array<number>): Promise<void> => invoke('lock', { files }),
  exclude: (file: number): Promise<void> => invoke('exclude', { file }),
  /** Has a file read with its keys and passwords. */
  include: (file: number): Promise<void> => invoke('include', { file }),
  addLinkTarget: (link: number): Promise<void> => invoke('add_link_target', { link }),
  downloadFile: (file: number): Promise<void> => invoke('download_file', { file }),
  /** Has the passages embedded that these files have beyond their start. */
  embedAll: (files: Array<number>): Promise<void> => invoke('embed_all', { files }),
  retryGroup: (code: Code): Promise<void> => invoke('retry_group', { code }),
  outline: (id: DocumentRef, query: string): Promise<Outline> => invoke('outline', { id, query }),
  passages: (id: DocumentRef, from: number, count: number, focus: Focus): Promise<Array<TextPassage>> => invoke('passages', { id, from, count, focus }),
  pagePicture: (id: DocumentRef, page: number, width: number): Promise<Bytes> => invoke('page_picture', { id, page, width }),
  pageWords: (id: DocumentRef, page: number, focus: Focus): Promise<Array<PageWord>> => invoke('page_words', { id, page, focus }),
  headings: (id: DocumentRef): Promise<Array<Heading>> => invoke('headings', { id }),
  /** `targets` are those of the note's own links. */
  noteLinks: (id: DocumentRef, targets: Array<string>): Promise<NoteLinks> => invoke('note_links', { id, targets }),
  followNoteLink: (id: DocumentRef, target: string): Promise<LinkTarget> => invoke('follow_note_link', { id, target }),
  correct: (id: DocumentRef, correction: Correction): Promise<void> => invoke('correct', { id, correction }),
  undoCorrections: (id: DocumentRef): Promise<void> => invoke('undo_corrections', { id }),
  /** Opens a document in Zotero or Obsidian, whichever keeps its file. */
  openInApp: (id: DocumentRef, passage: number | null): Promise<void> => invoke('open_in_app', { id, passage }),
  openFile: (file: number): Promise<void> => invoke('open_file', { file }),
  revealFile: (file: number): Promise<void> => invoke('reveal_file', { file }),
  addRemote: (remote: NewRemote): Promise<void> => invoke('add_remote', { remote }),
  removeRemote: (url: string): Promise<void> => invoke('remove_remote', { url }),
  /** For an address that is still being typed. Nothing is contacted. */
  plainHttpWarning: (url: string): Promise<string | null> => invoke('plain_http_warning', { url }),
  setLocalOnly: (source: number, marked: boolean): Promise<void> => invoke('set_local_only', { source, marked }),
  pickLocalOnlyFolders: (): Promise<void> => invoke('pick_local_only_folders'),
  search: (request: SearchRequest): Promise<Results> => invoke('search', { request }),
  /** Sends each stage from `first` on, the final one too. It cancels the window's searches of earlier generations. */
  searchInStages: (request: SearchRequest, first: Stage, generation: number, stages: StageChannel): Promise<void> => invoke('search_in_stages', { request, first, generation, stages }),
  /** Cancels the window's searches of earlier generations, also those that have yet to arrive. */
  cancelSearches: (before: number): Promise<void> => invoke('cancel_searches', { before }),
  similar: (subject: Subject, request: SearchRequest, generation: number | null): Promise<Results> => invoke('similar', { subject, request, generation }),
  passagesIn: (id: DocumentRef, subject: Subject | null, request: SearchRequest): Promise<Array<PassageHit>> => invoke('passages_in', { id, subject, request }),
  facets: (request: SearchRequest): Promise<Facets> => invoke('facets', { request }),
  completions: (query: string): Promise<Array<Completion>> => invoke('completions', { query }),
  searches: (): Promise<Array<KeptSearch>> => invoke('searches'),
  keepSearch: (query: string, filters: Filters, saved: boolean): Promise<void> => invoke('keep_search', { query, filters, saved }),
  forgetSearch: (search: number): Promise<void> => invoke('forget_search', { search }),
  settings: (): Promise<Settings> => invoke('settings'),
  /** Gives all the settings as they then are. */
  changeSettings: (patch: SettingsPatch): Promise<Settings> => invoke('change_settings', { patch }),
  connections: (): Promise<Connections> => invoke('connections'),
  /** The zone is the search box's left, top, width and height, in CSS pixels. */
  setQueryZone: (zone: [number, number, number, number] | null): Promise<void> => invoke('set_query_zone', { zone }),
  compare: (a: Subject, b: Subject): Promise<Comparison> => invoke('compare', { a, b }),
  exportComparison: (a: Subject, b: Subject, format: ComparisonFormat): Promise<boolean> => invoke('export_comparison', { a, b, format }),
  pickDocument: (): Promise<string | null> => invoke('pick_document'),
  duplicates: (): Promise<Duplicates> => invoke('duplicates'),
  map: (afresh: boolean): Promise<LibraryMap> => invoke('map', { afresh }),
  pickSources: (folders: boolean): Promise<void> => invoke('pick_sources', { folders }),
  foundSources: (): Promise<Array<FoundSource>> => invoke('found_sources'),
  /** Takes only a path that is on offer, so the page cannot have any other folder read. */
  addFoundSource: (path: string): Promise<void> => invoke('add_found_source', { path }),
  declineSource: (path: string): Promise<void> => invoke('decline_source', { path }),
  workInSource: (source: number): Promise<UserWork> => invoke('work_in_source', { source }),
  /** Returns the user's work that stayed, or that was deleted with it. */
  removeSource: (source: number, withWork: boolean): Promise<UserWork> => invoke('remove_source', { source, withWork }),
  relocateSource: (source: number): Promise<void> => invoke('relocate_source', { source }),
  setExclusions: (source: number, patterns: Array<string>): Promise<void> => invoke('set_exclusions', { source, patterns }),
  syncNow: (): Promise<void> => invoke('sync_now'),
  pause: (): Promise<void> => invoke('pause'),
  resume: (): Promise<void> => invoke('resume'),
  tables: (): Promise<Array<Table>> => invoke('tables'),
  /** A name that is taken gets a number. `questions` may be another table's. */
  addTable: (name: string, scope: TableScope, questions: Array<string>): Promise<Table> => invoke('add_table', { name, scope, questions }),
  renameTable: (table: number, name: string): Promise<void> => invoke('rename_table', { table, name }),
  /** Its decisions and notes go with it. */
  removeTable: (table: number): Promise<void> => invoke('remove_table', { table }),
  /** Questions that the table already has are skipped. */
  addColumns: (table: number, questions: Array<string>): Promise<Table> => invoke('add_columns', { table, questions }),
  /** Its decisions and notes stay, and its other cells are filled again. */
  rewordColumn: (column: number, question: string): Promise<void> => invoke('reword_column', { column, question }),
  /** Its decisions and notes go with it. */
  removeColumn: (column: number): Promise<void> => invoke('remove_column', { column }),
  /** Adds documents to a table, or takes them out of it, whatever its scope says. Their decisions are kept. */
  includeRows: (table: number, rows: Array<DocumentRef>, included: boolean): Promise<void> => invoke('include_rows', { table, rows, included }),
  tableOrder: (table: number, order: RowOrder): Promise<Array<DocumentRef>> => invoke('table_order', { table, order }),
  /** These rows, but for those that have left the table. They fill first, then the rest, then other tables. */
  tableRows: (table: number, rows: Array<DocumentRef>): Promise<TableRows> => invoke('table_rows', { table, rows }),
  /** The cell's best few passages, best first, each as a suggested cell. Nothing is stored. */
  cellCandidates: (cell: CellRef): Promise<Array<Cell>> => invoke('cell_candidates', { cell }),
  /** Gives what the cell had before, for an edit of the kind `restore`. */
  editCell: (cell: CellRef, edit: CellEdit): Promise<CellWork> => invoke('edit_cell', { cell, edit }),
  /** The next unsure or changed cell, down each column and round to the start. */
  nextUnsureCell: (table: number, order: RowOrder, after: CellRef | null): Promise<CellRef | null> => invoke('next_unsure_cell', { table, order, after }),
  /** Asks where to save the rows that `order` gives. False if the user cancels. */
  exportTable: (table: number, order: RowOrder, format: TableFormat): Promise<boolean> => invoke('export_table', { table, order, format }),
};
