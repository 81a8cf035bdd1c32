import type { Failure } from './types/Failure';

/** Commands reject with a `Failure`, but Tauri itself rejects with a string. */
export function toFailure(error: unknown): Failure {
  if (error instanceof Error) return { code: 'internal', message: error.message };
  if (typeof error === 'object' && error !== null && 'code' in error && 'message' in error) return error as Failure;
  return { code: 'internal', message: String(error) };
}
