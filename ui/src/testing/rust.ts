// A stand-in for Rust at the IPC boundary, whose answers come only when a test gives them.

import type { Channel } from '@tauri-apps/api/core';
import { mockIPC } from '@tauri-apps/api/mocks';
import { vi } from 'vitest';
import type { Results } from '../api/types/Results';
import type { Stage } from '../api/types/Stage';

export interface Call {
  args: Record<string, unknown>;
  /** Sends a stage of a search, or else its last. */
  send: (results: Results, stage?: Stage) => Promise<void>;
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
          const send = (results: Results, stage: Stage = 'final'): Promise<void> =>
            settled((args as { stages: Channel }).stages.onmessage)([stage, results]);
          const call = { args: args as Call['args'], send, answer: settled(resolve), fail: settled(reject) };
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
