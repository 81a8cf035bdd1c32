import { untrack } from 'svelte';

/** Calls `react` now and whenever `read` gives another value. */
export function watch<Value>(read: () => Value, react: (value: Value, before: Value | undefined) => void): void {
  const value = $derived.by(read);
  let before: Value | undefined;
  $effect(() => {
    const now = value;
    untrack(() => react(now, before));
    before = now;
  });
}
