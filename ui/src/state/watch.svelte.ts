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

/** Calls `react` a while after `read` has given another value, once for all that it gives meanwhile. */
export function watchCalmly<Value>(read: () => Value, milliseconds: number, react: () => void): void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  watch(read, (_, before) => {
    if (before === undefined) return;
    timer ??= setTimeout(() => {
      timer = undefined;
      react();
    }, milliseconds);
  });
  $effect(() => () => clearTimeout(timer));
}
