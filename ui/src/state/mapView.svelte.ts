// The map of the library, and what is singled out on it.

import { api } from '../api/commands';
import type { Hit } from '../api/types/Hit';
import type { LibraryMap } from '../api/types/LibraryMap';
import type { MapPoint } from '../api/types/MapPoint';
import type { Source } from '../api/types/Source';
import { byDocument, toGroups, type Colouring, type Group } from '../map/groups';
import { hitKey } from '../search/rows';
import { Computed } from './computed.svelte';
import { LatestQueue } from './latestQueue';
import { library } from './library.svelte';
import { reader } from './reader.svelte';
import { search } from './search.svelte';
import { attempt } from './toasts.svelte';

/** Enough to show where a topic lies. Each hit brings its passages along, so more would be slow. */
export const MOST_LIT = 200;
/** Longer than the gap between two keys of a steady typist. */
export const REST_MS = 250;

type Names = Pick<Source, 'id' | 'name'>[];

export class MapView {
  map = new Computed<LibraryMap>();
  colouring: Colouring = $state('cluster');
  /** The key of the group that the user has opened. */
  opened: string | null = $state(null);

  /** More hits than the list has loaded, and the answer of the search that they extend. */
  #wide: { answer: number; hits: Hit[] } | null = $state.raw(null);
  #widening = new LatestQueue();

  /** As text, so that the groups are not made again for each report of progress. */
  #names: string = $derived(JSON.stringify(library.sources.map(({ id, name }) => ({ id, name }))));
  #byDocument: ReadonlyMap<number, MapPoint> = $derived(byDocument(this.map.value?.points ?? []));

  groups: Group[] = $derived(
    this.map.value ? toGroups(this.map.value, this.colouring, JSON.parse(this.#names) as Names) : [],
  );
  group: Group | undefined = $derived(this.groups.find(({ key }) => key === this.opened));
  /** Best first, and without the weak ones, which would light up all over the map. */
  hits: Hit[] = $derived.by(() => {
    const all = search.results && this.#wide?.answer === search.answers ? this.#wide.hits : search.results?.results;
    return all?.filter(({ weak }) => !weak) ?? [];
  });
  lit: MapPoint[] = $derived(this.hits.flatMap(({ id }) => this.#byDocument.get(id.document) ?? []));
  /** The document in the reader. */
  current: MapPoint | undefined = $derived(this.#byDocument.get(reader.document?.id.document ?? -1));

  load(): void {
    if (!this.map.busy) this.map.run(() => api.map(false));
  }

  layOutAnew(): void {
    this.opened = null;
    this.map.run(() => api.map(true));
  }

  /** Fetches the hits that the list has not reached, once typing rests. */
  widen(): void {
    const answer = search.answers;
    const isWanted = (): boolean => answer === search.answers && search.results?.more === true;
    const fetch = async (): Promise<void> => {
      if (isWanted()) this.#wide = { answer, hits: (await search.fetchUpTo(MOST_LIT)).results };
    };
    setTimeout(() => this.#widening.run(() => attempt(fetch())), REST_MS);
  }

  toggle(group: Group): void {
    this.opened = this.opened === group.key ? null : group.key;
  }

  /** A point that is a hit opens at its passage. */
  read({ id }: MapPoint): void {
    const row = search.rows.find(({ key, hit }) => hit.id.document === id.document && key === hitKey(hit));
    if (row) return search.select(row);
    search.selected = null;
    const hit = this.hits.find((hit) => hit.id.document === id.document);
    reader.open(hit ?? { id, passages: [], copies: [] }, hit?.passages[0], hit ? search.marked : '');
  }

  /** Beside the list of hits, the reader shows nothing but a hit. */
  leave(): void {
    if (search.selected === null) reader.close();
  }

  forget(): void {
    this.map.forget();
    this.opened = null;
  }
}

export const mapView = new MapView();
