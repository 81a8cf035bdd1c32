<script lang="ts">
  import Segments from '../controls/Segments.svelte';
  import Switch from '../controls/Switch.svelte';
  import { desktop, setShortcut, startAtLogin, stayInTray } from '../state/desktop';
  import { IS_MAC } from '../text/keys';
  import Entry from './Entry.svelte';
  import Section from './Section.svelte';

  const SHORTCUTS: [string, string][] = [
    ['', 'Off'],
    ['CmdOrCtrl+Shift+Space', IS_MAC ? '⌘ ⇧ Space' : 'Ctrl+Shift+Space'],
    ['Alt+Space', IS_MAC ? '⌥ Space' : 'Alt+Space'],
  ];

  /** Goes back to the saved keys when they are loaded again, as after a refusal. */
  let keys = $derived({ shown: desktop.value?.shortcut ?? '' });

  function chooseKeys(chosen: string): void {
    keys = { shown: chosen };
    void setShortcut(chosen || null);
  }
</script>

<Section title="Always at hand">
  {#if desktop.failure}
    <Entry name="These settings cannot be shown" detail={desktop.failure.message} />
  {:else if desktop.value}
    {const { tray, icon, login } = $derived(desktop.value)}
    <Entry name="Quick search" detail="Opens a small search window over any app.">
      <Segments label="Quick search" options={SHORTCUTS} value={keys.shown} onchange={chooseKeys} />
    </Entry>
    <Entry
      name="Stay in the tray"
      detail={tray && !icon
        ? 'This desktop shows no icon. Kindred goes on without one: start it again to get the window back.'
        : 'When the window is closed, Kindred unloads its models and keeps the library current.'}
    >
      <Switch label="Stay in the tray" on={tray} onclick={() => stayInTray(!tray)} />
    </Entry>
    <Entry name="Start at login" detail="If Kindred stays in the tray, it starts there, without its window.">
      <Switch label="Start at login" on={login} onclick={() => startAtLogin(!login)} />
    </Entry>
  {/if}
</Section>
