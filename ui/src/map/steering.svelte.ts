// Pan and zoom, by the pointer through d3-zoom and by the keys.

import { select } from 'd3-selection';
import { zoom, zoomIdentity, type D3ZoomEvent } from 'd3-zoom';
import { toMap, toView, WHOLE, ZOOMS, type Camera, type Size } from './view';

const ZOOM_STEP = 1.6;
/** In CSS pixels. */
const PAN_STEP = 80;
/** A press that moves no further than this is a click. */
const CLICK_SLOP = 4;
const PANS: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

export class Steering {
  camera: Camera = $state.raw(WHOLE);
  #size: () => Size;
  #element: HTMLElement | null = null;
  #behaviour = zoom<HTMLElement, unknown>()
    .scaleExtent(ZOOMS)
    .clickDistance(CLICK_SLOP)
    .on('zoom', ({ transform, sourceEvent }: D3ZoomEvent<HTMLElement, unknown>) => {
      if (!sourceEvent) return;
      const size = this.#size();
      const [x, y] = transform.invert([size.width / 2, size.height / 2]);
      this.#set({ ...toMap({ x, y }, toView(WHOLE, size)), zoom: transform.k });
    })
    .on('end', ({ sourceEvent }: D3ZoomEvent<HTMLElement, unknown>) => sourceEvent && this.show(this.camera));

  constructor(size: () => Size) {
    this.#size = size;
  }

  attach = (element: HTMLElement): (() => void) => {
    this.#element = element;
    select(element).call(this.#behaviour).on('dblclick.zoom', null);
    return () => select(element).on('.zoom', null);
  };

  /** d3-zoom counts in pixels, so it must also be told the same camera again when the pane's size changes. */
  show(camera: Camera): void {
    this.#set(camera);
    const [whole, view] = [toView(WHOLE, this.#size()), toView(this.camera, this.#size())];
    const { zoom } = this.camera;
    const transform = zoomIdentity.translate(view.left - zoom * whole.left, view.top - zoom * whole.top).scale(zoom);
    if (this.#element) this.#behaviour.transform(select(this.#element), transform);
  }

  zoomBy(direction: 1 | -1): void {
    this.show({ ...this.camera, zoom: this.camera.zoom * ZOOM_STEP ** direction });
  }

  press(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const pan = PANS[event.key];
    const { x, y, zoom } = this.camera;
    const step = PAN_STEP / toView(this.camera, this.#size()).side;
    if (pan) this.show({ x: x + pan[0] * step, y: y + pan[1] * step, zoom });
    else if (event.key === '+' || event.key === '=') this.zoomBy(1);
    else if (event.key === '-') this.zoomBy(-1);
    else if (event.key === '0') this.show(WHOLE);
    else return;
    event.preventDefault();
  }

  /** The middle of the pane never leaves the map. */
  #set({ x, y, zoom }: Camera): void {
    const within = (value: number, [least, most]: [number, number]): number => Math.max(least, Math.min(value, most));
    this.camera = { x: within(x, [0, 1]), y: within(y, [0, 1]), zoom: within(zoom, ZOOMS) };
  }
}
