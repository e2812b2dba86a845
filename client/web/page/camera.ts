// Which part of the world is on the screen. Screen points are CSS pixels.

import type { Box, Vec2, World } from "../sdk/index.js";
import { clamp, ZERO } from "../sdk/vec2.js";

/** Metres across a square of the screen's area, unless the world or the view is smaller. */
const USUAL_SPAN = 70;
/** A phone shows less of the world, and does not just show it smaller. */
const LEAST_USUAL_PIXELS_PER_METER = 10;

export class Camera {
  center = ZERO;
  private screen: Vec2 = { x: 1, y: 1 };
  private span = USUAL_SPAN;
  private leastSpan = 1;
  private mostSpan = USUAL_SPAN;

  get pixelsPerMeter(): number {
    return Math.sqrt(this.screen.x * this.screen.y) / this.span;
  }

  get bounds(): Box {
    return { min: this.toWorld(ZERO), max: this.toWorld(this.screen) };
  }

  /** Of the circle that covers the screen. */
  get radius(): number {
    return Math.hypot(this.screen.x, this.screen.y) / 2 / this.pixelsPerMeter;
  }

  resize(width: number, height: number): void {
    this.screen = { x: Math.max(width, 1), y: Math.max(height, 1) };
  }

  /** Starts at a zoom that suits a new world. */
  fit({ arena: { size }, viewRadius, player, playerId }: World): void {
    const usual = Math.min(USUAL_SPAN, Math.sqrt(this.screen.x * this.screen.y) / LEAST_USUAL_PIXELS_PER_METER);
    const worldSpan = 1.25 * Math.sqrt(size.x * size.y);
    this.span = Math.min(playerId === 0 ? 2 * usual : usual, 1.6 * viewRadius, worldSpan);
    this.leastSpan = Math.min(this.span, 20 * player.radius);
    this.mostSpan = Math.max(this.span, 3.5 * Math.min(viewRadius, Math.max(size.x, size.y)));
  }

  /** In, for a factor over 1. */
  zoom(factor: number): void {
    this.span = clamp(this.span / factor, this.leastSpan, this.mostSpan);
  }

  toWorld({ x, y }: Vec2): Vec2 {
    const { center, screen, pixelsPerMeter } = this;
    return { x: center.x + (x - screen.x / 2) / pixelsPerMeter, y: center.y + (y - screen.y / 2) / pixelsPerMeter };
  }

  toScreen({ x, y }: Vec2): Vec2 {
    const { center, screen, pixelsPerMeter } = this;
    return { x: (x - center.x) * pixelsPerMeter + screen.x / 2, y: (y - center.y) * pixelsPerMeter + screen.y / 2 };
  }
}
