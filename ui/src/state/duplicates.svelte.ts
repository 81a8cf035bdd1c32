// Copies and versions, and which of them are listed.

import { api } from '../api/commands';
import type { Duplicate } from '../api/types/Duplicate';
import type { DuplicateGroup } from '../api/types/DuplicateGroup';
import type { Duplicates } from '../api/types/Duplicates';
import { narrowed, type Kind } from '../duplicates/groups';
import { ofDocument } from '../search/subjects';
import { nameOf } from '../text/paths';
import { comparing } from './comparing.svelte';
import { Computed } from './computed.svelte';
import { attempt } from './toasts.svelte';

class DuplicateList {
  found = new Computed<Duplicates>();
  kind: Kind = $state('all');
  name = $state('');
  /** Where the list was scrolled to, for the way back from a comparison. */
  offset = 0;

  groups: DuplicateGroup[] = $derived(narrowed(this.found.value?.groups ?? [], this.kind, this.name));

  load(): void {
    this.found.ensure(api.duplicates);
  }

  reload(): void {
    this.found.run(api.duplicates);
  }

  compare(older: Duplicate, newer: Duplicate): void {
    comparing.show(ofDocument(older.id, nameOf(older)), ofDocument(newer.id, nameOf(newer)));
  }

  async open({ id }: Duplicate): Promise<void> {
    await attempt(api.openFile(id.file));
  }

  async reveal({ id }: Duplicate): Promise<void> {
    await attempt(api.revealFile(id.file));
  }
}

export const duplicates = new DuplicateList();
