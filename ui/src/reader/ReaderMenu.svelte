<!-- All that can be done with the document on show, beyond the few buttons of the reader's head. -->
<script lang="ts">
  import EllipsisIcon from '@lucide/svelte/icons/ellipsis';
  import type { QuoteRequest } from '../api/types/QuoteRequest';
  import NameDialog from '../collection/NameDialog.svelte';
  import Menu, { type MenuItem } from '../controls/Menu.svelte';
  import { collected } from '../state/collected.svelte';
  import { comparing } from '../state/comparing.svelte';
  import { layout } from '../state/layout.svelte';
  import { navigation } from '../state/navigation.svelte';
  import { nameOf, quotes } from '../state/quotes.svelte';
  import { reader, type OpenDocument } from '../state/reader.svelte';
  import { nextStop } from './stops';

  /** `widens` says whether the reader can take the whole window. */
  let { document, widens }: { document: OpenDocument; widens: boolean } = $props();

  /** What waits for its new collection to be named. */
  let waiting: QuoteRequest | null = $state.raw(null);

  function viewing(): (MenuItem | false)[] {
    const kept = collected.in(document.id).map(({ index }) => ({ index, page: null }));
    const next = nextStop(kept, reader.at?.index ?? null, 1);
    return [
      { label: 'Details and tags…', keys: 'Mod+I', run: () => (reader.showsDetails = true) },
      widens &&
        !layout.readerOnly && {
          label: 'Give the reader the window',
          keys: 'Mod+E',
          run: () => (layout.readerOnly = true),
        },
      next !== undefined && { label: 'Next collected passage', run: () => reader.point(next) },
    ];
  }

  function onward(): (MenuItem | false)[] {
    const { part, whole, selection } = reader;
    return [
      { label: 'More like this document', apart: true, run: () => whole && navigation.findLike(whole) },
      part !== null && {
        label: `More like this ${selection ? 'selection' : 'passage'}`,
        keys: 'Mod+L',
        run: () => navigation.findLike(part),
      },
      { label: 'Compare with…', keys: 'Mod+Shift+D', run: () => comparing.choose('b', whole) },
    ];
  }

  function file(): (MenuItem | false)[] {
    const { app, stale } = document.outline;
    const disabled = stale === 'offline';
    return [
      { label: 'Copy link', keys: 'Mod+Shift+K', apart: true, run: () => reader.copyLink() },
      { label: 'Copy path', run: () => reader.copyPath() },
      { label: 'Show in folder', keys: 'Mod+Shift+Enter', disabled, run: () => reader.revealFile() },
      app !== null && { label: `Open in ${app}`, keys: 'Mod+Alt+Enter', disabled, run: () => reader.openInApp() },
    ];
  }

  function destinations(): MenuItem[] {
    const request = reader.toQuote;
    if (!request) return [];
    const others = quotes.collections.filter((collection) => collection !== quotes.current);
    const items = [
      ...others.map((collection) => ({ label: nameOf(collection), run: () => quotes.collect([request], collection) })),
      { label: 'A new collection…', run: () => (waiting = request) },
    ];
    return items.map((item, at) => (at === 0 ? { ...item, apart: true, under: 'Collect in' } : item));
  }
</script>

<Menu
  icon={EllipsisIcon}
  label="More for this document"
  items={() => [...viewing(), ...onward(), ...file(), ...destinations()].filter((item) => item !== false)}
/>
{#if waiting}
  <NameDialog
    collection={null}
    onnamed={(collection) => waiting && quotes.collect([waiting], collection)}
    onclose={() => (waiting = null)}
  />
{/if}
