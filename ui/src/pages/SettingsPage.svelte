<script lang="ts">
  import type { Device } from '../api/types/Device';
  import type { Theme } from '../api/types/Theme';
  import Segments from '../controls/Segments.svelte';
  import Switch from '../controls/Switch.svelte';
  import { desktop } from '../state/desktop';
  import { library } from '../state/library.svelte';
  import { settings } from '../state/settings.svelte';
  import DesktopSettings from './DesktopSettings.svelte';
  import ConnectionSettings from './ConnectionSettings.svelte';
  import Entry from './Entry.svelte';
  import LibrarySettings from './LibrarySettings.svelte';
  import LimitSettings from './LimitSettings.svelte';
  import OcrSettings from './OcrSettings.svelte';
  import Page from './Page.svelte';
  import RerankSwitch from './RerankSwitch.svelte';
  import Section from './Section.svelte';

  const THEMES: [Theme, string][] = [
    ['system', 'System'],
    ['light', 'Light'],
    ['dark', 'Dark'],
  ];
  const DEVICES: [Device, string][] = [
    ['auto', 'Automatic'],
    ['cpu', 'CPU'],
    ['gpu', 'GPU'],
  ];

  const { about } = library;
  /** These answer at once, and are waited for, so that no control moves from under the pointer. */
  const prompt = [desktop, settings.connections];
  [about, ...prompt].forEach((remote) => remote.load());
  void settings.load();
</script>

<Page
  title="Settings"
  lead="They apply at once, and all but “Always at hand” are kept in this library."
  failure={about.failure}
>
  {#if settings.value && prompt.every(({ value, failure }) => value ?? failure)}
    {const { theme, device, index_on_battery: onBattery, ocr_languages: languages, limits } = $derived(settings.value)}
    <Section title="General">
      <Entry name="Theme">
        <Segments label="Theme" options={THEMES} value={theme} onchange={(theme) => settings.change({ theme })} />
      </Entry>
      <Entry name="Rerank the best hits" detail="When you pause, a slower and more careful model puts them in order.">
        <RerankSwitch />
      </Entry>
      <Entry name="Run models on" detail="Automatic takes the best GPU, and falls back to the CPU.">
        <Segments
          label="Run models on"
          options={DEVICES}
          value={device}
          onchange={(device) => settings.change({ device })}
        />
      </Entry>
      <Entry name="Index on battery" detail="Otherwise a long run pauses until the computer is plugged in.">
        <Switch
          label="Index on battery"
          on={onBattery}
          onclick={() => settings.change({ index_on_battery: !onBattery })}
        />
      </Entry>
    </Section>
    <DesktopSettings />
    <ConnectionSettings serve={settings.value.serve} />
    <LimitSettings {limits} />
    <!-- This waits for Tesseract and the GPU's driver, so it comes last. -->
    {#if about.value}
      <Section title="Scans"><OcrSettings installed={about.value.ocr_languages} chosen={languages} /></Section>
      <LibrarySettings about={about.value} />
    {/if}
  {/if}
</Page>
