// Ripples, which show for a moment where an agent has died or the player has been caught.

import type { Vec2 } from "../sdk/index.js";

interface Ripple {
  readonly center: Vec2;
  readonly radius: number;
  readonly color: string;
  readonly beganMs: number;
}

const MAX_RIPPLES = 64;
const RIPPLE_MS = 500;

export class Ripples {
  private ripples: Ripple[] = [];

  add(center: Vec2, radius: number, color: string): void {
    this.ripples = [...this.ripples.slice(1 - MAX_RIPPLES), { center, radius, color, beganMs: performance.now() }];
  }

  /** In the world's coordinates, where a pixel is `pixel` metres. */
  draw(context: CanvasRenderingContext2D, pixel: number): void {
    const nowMs = performance.now();
    this.ripples = this.ripples.filter(({ beganMs }) => nowMs < beganMs + RIPPLE_MS);
    context.lineWidth = 2 * pixel;
    for (const { center, radius, color, beganMs } of this.ripples) {
      const age = (nowMs - beganMs) / RIPPLE_MS;
      context.globalAlpha = 1 - age;
      context.strokeStyle = color;
      context.beginPath();
      context.arc(center.x, center.y, radius * (1 + 4 * Math.sqrt(age)), 0, 2 * Math.PI);
      context.stroke();
    }
    context.globalAlpha = 1;
  }
}
