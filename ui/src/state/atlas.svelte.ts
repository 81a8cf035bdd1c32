// The map of the library, and what is singled out on it.

import { api } from '../api/commands';
import type { LibraryMap } from '../api/types/LibraryMap';
import type { MapPoint } from '../api/types/MapPoint';
import type { Source } from '../api/types/Source';
import { toGroups, type Colouring, type Group } from '../map/groups';
import { hitKey } from '../search/rows';
import { Computed } from './computed.svelte';
import { library } from './library.svelte';
import { reader } from './reader.svelte';
import { search } from './search.svelte';

type Names = Pick<Source, 'id' | 'name'>[];

class Atlas {
  map = new Computed<LibraryMap>();
  colouring: Colouring = $state('cluster');
  /** The key of the group that the user has opened. */
  opened: string | null = $state(null);

  /** As text, so that the groups are not made again for each report of progress. */
  #names: string = $derived(JSON.stringify(library.sources.map(({ id, name }) => ({ id, name }))));
  #byDocument: ReadonlyMap<number, MapPoint> = $derived(
    new Map(this.map.value?.points.map((point) => [point.id.document, point])),
  );

  groups: Group[] = $derived(
    this.map.value ? toGroups(this.map.value, this.colouring, JSON.parse(this.#names) as Names) : [],
  );
  group: Group | undefined = $derived(this.groups.find(({ key }) => key === this.opened));
  /** The hits of the search, best first. Weak ones would light up all over the map. */
  lit: MapPoint[] = $derived(
    (search.results?.results ?? []).flatMap(({ id, weak }) => (weak ? [] : (this.#byDocument.get(id.document) ?? []))),
  );
  /** The document in the reader. */
  current: MapPoint | undefined = $derived(this.#byDocument.get(reader.document?.id.document ?? -1));

  load(): void {
    if (!this.map.busy) this.map.run(() => api.map(false));
  }

  layOutAnew(): void {
    this.opened = null;
    this.map.run(() => api.map(true));
  }

  toggle(group: Group): void {
    this.opened = this.opened === group.key ? null : group.key;
  }

  /** A point that is a hit opens at its passage. */
  read({ id }: MapPoint): void {
    const row = search.rows.find(({ key, hit }) => hit.id.document === id.document && key === hitKey(hit));
    if (row) return search.select(row);
    search.selected = null;
    reader.open({ id, passages: [], copies: [] }, undefined, '');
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

export const atlas = new Atlas();
