// Short messages on what an action did.

import { toFailure } from '../api/failure';

export interface Toast {
  message: string;
  failed: boolean;
  undo?: () => unknown;
}

const NOTE_MS = 4000;
/** Long enough to notice a slip and reach the button. */
const UNDO_MS = 10_000;
const MOST_TOASTS = 3;

class Toasts {
  list: Toast[] = $state.raw([]);

  note(message: string): void {
    const toast = this.#add({ message, failed: false });
    setTimeout(() => this.dismiss(toast), NOTE_MS);
  }

  offerUndo(message: string, undo: () => unknown): void {
    const toast = this.#add({ message, failed: false, undo });
    setTimeout(() => this.dismiss(toast), UNDO_MS);
  }

  withdrawUndo(): void {
    this.list = this.list.filter(({ undo }) => !undo);
  }

  /** A failure names a next step, so it stays until it is dismissed. */
  fail(error: unknown): void {
    this.#add({ message: toFailure(error).message, failed: true });
  }

  dismiss(toast: Toast): void {
    this.list = this.list.filter((other) => other !== toast);
  }

  #add(toast: Toast): Toast {
    this.list = [...this.list.filter((other) => other.message !== toast.message), toast].slice(-MOST_TOASTS);
    return toast;
  }
}

export const toasts = new Toasts();

/** Awaits a call and shows its failure, or else `note`. A call that gives `false` was cancelled by the user. */
export async function attempt(call: Promise<unknown>, note?: string): Promise<boolean> {
  try {
    if ((await call) === false) return false;
    if (note) toasts.note(note);
    return true;
  } catch (error) {
    toasts.fail(error);
    return false;
  }
}
