import { expect, test } from 'vitest';
import { api } from '../api/commands';
import { Rust } from '../testing/rust';
import { Remote } from './remote.svelte';

test('an answer that was asked for before an edit does not undo it', async () => {
  const rust = new Rust();
  const list = new Remote(api.checkLibrary);
  list.load();
  await rust.last('check_library').answer(['a', 'b']);

  list.load();
  list.edit((all) => [...all].reverse());
  await rust.last('check_library').answer(['a', 'b']);
  expect(list.value).toEqual(['b', 'a']);

  list.load();
  await rust.last('check_library').answer(['c']);
  expect(list.value).toEqual(['c']);
});
