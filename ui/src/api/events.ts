// What Rust tells the window unasked.

import { listen } from '@tauri-apps/api/event';
import type { Failure } from './types/Failure';
import type { Overview } from './types/Overview';

interface Events {
  overview: Overview;
  /** Whether files are being dragged over the window. */
  drag: boolean;
  /** Whether they are over the search box. */
  'drag-query': boolean;
  /** The path of a file that was dropped on the search box. */
  'query-file': string;
  failure: Failure;
  /** The id of an item of the native menu. */
  menu: string;
  /** A kindred:// link waits to be taken. */
  link: null;
  /** Quick search is about to be shown. */
  quick: null;
  /** A table may have changed. */
  tables: null;
}

/** Listens for as long as the window lives. */
export async function on<Name extends keyof Events>(
  name: Name,
  handle: (payload: Events[Name]) => void,
): Promise<void> {
  await listen<Events[Name]>(name, (event) => handle(event.payload));
}
