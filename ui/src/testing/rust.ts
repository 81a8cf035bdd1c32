// A stand-in for Rust at the IPC boundary, whose answers come only when a test gives them.

import { mockIPC } from '@tauri-apps/api/mocks';
import { vi } from 'vitest';

export interface Call {
  args: Record<string, unknown>;
  answer: (value: unknown) => Promise<void>;
  fail: (failure: unknown) => Promise<void>;
}

export class Rust {
  #calls = new Map<string, Call[]>();

  constructor() {
    vi.useFakeTimers();
    mockIPC(
      (command, args) =>
        new Promise((resolve, reject) => {
          const settled = (settle: (value: unknown) => void) => async (value: unknown) => {
            settle(value);
            await vi.advanceTimersByTimeAsync(0);
          };
          const call = { args: args as Call['args'], answer: settled(resolve), fail: settled(reject) };
          this.#calls.set(command, [...this.calls(command), call]);
        }),
    );
  }

  calls(command: string): Call[] {
    return this.#calls.get(command) ?? [];
  }

  last(command: string): Call {
    const call = this.calls(command).at(-1);
    if (!call) throw new Error(`${command} was not called`);
    return call;
  }
}
