<script lang="ts">
  import Toggles from '../controls/Toggles.svelte';
  import { toggled } from '../search/filters';
  import { settings } from '../state/settings.svelte';
  import Entry from './Entry.svelte';

  let { installed, chosen }: { installed: string[] | null; chosen: string[] } = $props();

  const NAMES = new Intl.DisplayNames('en', { type: 'language' });

  /** Tesseract's names are ISO 639 codes, some with a variant: `chi_sim`. The system's are tags: `en-US`. */
  function languageName(code: string): string {
    const [language = '', ...variant] = code.split('_');
    return /^[a-z]{2,3}(-[A-Z][a-z]{3})?(-[A-Z]{2})?$/.test(language)
      ? [NAMES.of(language), ...variant].join(' ')
      : code;
  }
</script>

{#if installed}
  <Entry name="Languages of scans" detail="With none chosen, all that are installed are used.">
    <div>
      <Toggles
        label="Languages of scans"
        options={installed.map((value) => ({ value, text: languageName(value) }))}
        {chosen}
        ontoggle={(code) => settings.change({ ocr_languages: toggled(chosen, code) })}
      />
    </div>
  </Entry>
{:else}
  <Entry
    name="Languages of scans"
    detail="Install Tesseract to search scans and pictures. Kindred reads them once it is there."
  />
{/if}

<style>
  div {
    max-width: 50%;
  }
</style>
