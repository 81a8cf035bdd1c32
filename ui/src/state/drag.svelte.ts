// Files that are being dragged over the window. Rust takes the drop, so it has to know where the search box is.

import { api } from '../api/commands';
import { attempt } from './toasts.svelte';

class Drag {
  overWindow = $state(false);
  overBox = $state(false);

  cross(over: boolean): void {
    this.overWindow = over;
    if (!over) this.overBox = false;
  }
}

export const drag = new Drag();

/** An attachment for the search box. The box takes the width that is left, so whatever moves it also resizes it. */
export function markQueryZone(box: HTMLElement): () => void {
  const observer = new ResizeObserver(() => {
    const { left, top, width, height } = box.getBoundingClientRect();
    void attempt(api.setQueryZone([left, top, width, height]));
  });
  observer.observe(box);
  return () => {
    observer.disconnect();
    void attempt(api.setQueryZone(null));
  };
}
