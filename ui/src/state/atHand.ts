// The choices that keep Kindred at hand. They belong to the computer, and not to a library.

import { api } from '../api/commands';
import { Remote } from './remote.svelte';
import { attempt } from './toasts.svelte';

export const atHand = new Remote(api.atHand);

async function change(call: Promise<void>): Promise<void> {
  await attempt(call);
  atHand.load();
}

export const setShortcut = (keys: string | null): Promise<void> => change(api.setShortcut(keys));
export const stayInTray = (on: boolean): Promise<void> => change(api.stayInTray(on));
export const startAtLogin = (on: boolean): Promise<void> => change(api.startAtLogin(on));
