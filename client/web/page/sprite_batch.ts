// Draws thousands of small agents as one image. A canvas spends microseconds on each shape that it fills, however
// small, and copying a figure's few pixels into an image is much faster.

import type { Camera } from "./camera.js";
import { type Group, type Outline, outlineOf, REACH } from "./figures.js";

/** For each pixel that a figure touches: its offset in the image from the stamp's corner, times 256, plus its alpha. */
type Stamp = Int32Array;

/** The largest radius that a batch can draw, in pixels. */
export const MAX_RADIUS_PIXELS = 8;
/** Extra pixels round the screen, so that no stamp needs clipping. */
const MARGIN = 2 * Math.ceil(REACH * MAX_RADIUS_PIXELS + 1);
const HEADINGS = 32;
/** Where a pixel's coverage is sampled, along each of its sides. */
const SAMPLES = [1 / 6, 3 / 6, 5 / 6];

export class SpriteBatch {
  private readonly canvas = document.createElement("canvas");
  private image = new ImageData(1, 1);
  /** By figure and radius, and then by heading and half pixel. Each stamp is made when it is first needed. */
  private readonly stamps = new Map<string, (Stamp | undefined)[]>();

  constructor(private readonly camera: Camera) {}

  /** Starts an image for a screen of this many CSS pixels. */
  clear(screenWidth: number, screenHeight: number): void {
    const [width, height] = [screenWidth + 2 * MARGIN, screenHeight + 2 * MARGIN];
    this.image.data.fill(0);
    if (this.image.width === width && this.image.height === height) return;
    this.image = new ImageData(width, height);
    Object.assign(this.canvas, { width, height });
    this.stamps.clear();
  }

  /** The figures are too small for an outline, so a group that has an `edge` takes that colour. */
  add({ kind, color: fill, edge, agents }: Group, exactRadius: number): void {
    const { bounds, pixelsPerMeter } = this.camera;
    const { width, height, data } = this.image;
    const pixels = new Uint32Array(data.buffer);
    const radius = Math.round(2 * exactRadius) / 2;
    const half = Math.ceil(REACH * radius);
    const key = `${kind.figure} ${radius}`;
    const stamps = this.stamps.get(key) ?? [];
    this.stamps.set(key, stamps);
    const color = edge ?? fill;
    const bgr = ((color & 0xff) << 16) | (color & 0xff00) | (color >> 16);

    for (const agent of agents) {
      // The stamp's corner, in half pixels.
      const x = Math.round(2 * ((agent.x - bounds.min.x) * pixelsPerMeter + MARGIN - half));
      const y = Math.round(2 * ((agent.y - bounds.min.y) * pixelsPerMeter + MARGIN - half));
      if (x < 0 || y < 0 || x >= 2 * (width - MARGIN) || y >= 2 * (height - MARGIN)) continue;
      const turn = Math.round((agent.heading * HEADINGS) / (2 * Math.PI)) & (HEADINGS - 1);
      const stamp = (stamps[4 * turn + 2 * (y & 1) + (x & 1)] ??= makeStamp(
        placed(outlineOf(kind), radius, (2 * Math.PI * turn) / HEADINGS, half + (x & 1) / 2, half + (y & 1) / 2),
        2 * half + 1,
        width,
      ));
      const corner = (y >> 1) * width + (x >> 1);
      for (const entry of stamp) {
        const at = corner + (entry >> 8);
        if ((entry & 0xff) >= (pixels[at] ?? 0) >>> 24) pixels[at] = (entry << 24) | bgr;
      }
    }
  }

  /** In CSS pixels. */
  draw(context: CanvasRenderingContext2D): void {
    this.canvas.getContext("2d")?.putImageData(this.image, 0, 0);
    context.drawImage(this.canvas, -MARGIN, -MARGIN);
  }
}

function placed(outline: Outline, radius: number, heading: number, x: number, y: number): Outline {
  const [cos, sin] = [radius * Math.cos(heading), radius * Math.sin(heading)];
  return outline.map(([ahead, right]) => [x + ahead * cos - right * sin, y + ahead * sin + right * cos]);
}

function makeStamp(polygon: Outline, side: number, imageWidth: number): Stamp {
  const entries: number[] = [];
  for (let y = 0; y < side; y++) {
    const lines = SAMPLES.map((down) => crossings(polygon, y + down));
    for (let x = 0; x < side; x++) {
      let covered = 0;
      for (const line of lines) {
        for (const across of SAMPLES) covered += line.reduce((odd, edge) => odd ^ Number(edge < x + across), 0);
      }
      if (covered > 0) entries.push((y * imageWidth + x) * 256 + Math.round((255 * covered) / SAMPLES.length ** 2));
    }
  }
  return Int32Array.from(entries);
}

/** Where the polygon's edges cross a level line. */
function crossings(polygon: Outline, y: number): number[] {
  return polygon.flatMap(([x0, y0], i) => {
    const [x1, y1] = polygon[(i + 1) % polygon.length] ?? [x0, y0];
    return y0 > y === y1 > y ? [] : x0 + ((x1 - x0) * (y - y0)) / (y1 - y0);
  });
}
