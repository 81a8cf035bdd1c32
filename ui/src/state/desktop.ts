// Quick search, the tray and starting at login. They belong to the computer, and not to a library.

import { api } from '../api/commands';
import { Remote } from './remote.svelte';
import { attempt } from './toasts.svelte';

export const desktop = new Remote(api.desktopSettings);

async function change(call: Promise<void>): Promise<void> {
  await attempt(call);
  desktop.load();
}

export const setShortcut = (keys: string | null): Promise<void> => change(api.setShortcut(keys));
export const stayInTray = (on: boolean): Promise<void> => change(api.stayInTray(on));
export const startAtLogin = (on: boolean): Promise<void> => change(api.startAtLogin(on));
