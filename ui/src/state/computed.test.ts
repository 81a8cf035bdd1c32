import { beforeEach, expect, test } from 'vitest';
import { api } from '../api/commands';
import type { Duplicates } from '../api/types/Duplicates';
import { Rust } from '../testing/rust';
import { overview } from '../testing/samples';
import { Computed } from './computed.svelte';
import { library } from './library.svelte';

let rust: Rust;
let found: Computed<Duplicates>;

beforeEach(() => {
  rust = new Rust();
  library.update(overview());
  found = new Computed();
  found.ensure(api.duplicates);
});

test('it is computed again only after the library has changed', async () => {
  await rust.last('duplicates').answer({ groups: [] });
  found.ensure(api.duplicates);
  expect(rust.calls('duplicates')).toHaveLength(1);
  library.update({ ...overview(), revision: '2' });
  found.ensure(api.duplicates);
  expect([rust.calls('duplicates').length, found.value]).toEqual([2, { groups: [] }]);
});

test('a failure can be tried again', async () => {
  await rust.last('duplicates').fail({ code: 'busy', message: 'Later.' });
  expect(found.failure?.message).toBe('Later.');
  found.ensure(api.duplicates);
  expect([rust.calls('duplicates').length, found.failure]).toEqual([2, null]);
});

test('an answer about a library that was forgotten meanwhile is dropped', async () => {
  found.forget();
  await rust.last('duplicates').answer({ groups: [] });
  expect(found.value).toBeNull();
});
