// Draws the map on a canvas.

import { rgb } from 'd3-color';
import { clear, stamp } from './dots';
import { dotRadius, toScreen, type Spot, type View } from './view';

export interface Layer {
  spots: Float32Array;
  /** The name of a CSS variable. */
  colour: string;
  faded: boolean;
}

export interface Scene {
  layers: Layer[];
  /** The hits of a search. */
  lit: Spot[];
  /** The document in the reader. */
  current: Spot | undefined;
}

const OPACITY = 0.85;
const FADED_OPACITY = 0.16;

export class Painter {
  #context: CanvasRenderingContext2D;
  #pixels: ImageData | null = null;
  #due: { scene: Scene; view: View } | null = null;

  constructor(context: CanvasRenderingContext2D) {
    this.#context = context;
  }

  /** Paints once a frame at most, however many events come. */
  show(scene: Scene, view: View): void {
    if (!this.#due) requestAnimationFrame(() => this.#paint());
    this.#due = { scene, view };
  }

  #paint(): void {
    const context = this.#context;
    if (!this.#due || !context.canvas.isConnected) return;
    const { scene, view } = this.#due;
    this.#due = null;
    const style = getComputedStyle(context.canvas);
    const token = (name: string): string => style.getPropertyValue(name).trim();
    const radius = dotRadius(
      scene.layers.reduce((sum, { spots }) => sum + spots.length / 2, 0),
      view,
    );

    const pixels = this.#sized(view);
    clear(pixels, rgb(token('--ground')));
    for (const { spots, colour, faded } of scene.layers) {
      stamp(pixels, view, spots, rgb(token(colour)), radius, faded ? FADED_OPACITY : OPACITY);
    }
    context.putImageData(pixels, 0, 0);
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);

    context.lineWidth = 2;
    context.strokeStyle = token('--ground');
    context.fillStyle = token('--accent');
    for (const spot of scene.lit) {
      this.#circle(toScreen(spot, view), radius + 3);
      context.fill();
      context.stroke();
    }
    if (scene.current) {
      context.strokeStyle = token('--text');
      this.#circle(toScreen(scene.current, view), radius + 6);
      context.stroke();
    }
  }

  #circle({ x, y }: Spot, radius: number): void {
    this.#context.beginPath();
    this.#context.arc(x, y, radius, 0, 2 * Math.PI);
  }

  /** The pixels of the last frame, unless the pane's size has changed. */
  #sized(view: View): ImageData {
    const [width, height] = [Math.round(view.width * devicePixelRatio), Math.round(view.height * devicePixelRatio)];
    if (this.#pixels?.width !== width || this.#pixels.height !== height) {
      Object.assign(this.#context.canvas, { width, height });
      this.#pixels = new ImageData(width, height);
    }
    return this.#pixels;
  }
}
