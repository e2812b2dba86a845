// Which part of the world is on the screen. Screen points are CSS pixels.

import type { Box, Vec2, World } from "../sdk/index.js";
import { clamp, distance, ZERO } from "../sdk/vec2.js";

/** The side in metres of a square as large as the screen, unless the world or the view is smaller. */
const USUAL_SPAN = 70;
/** Makes a phone show less of the world, instead of showing the same area smaller. */
const MIN_USUAL_PIXELS_PER_METER = 10;
/** How far past the world's edge a fogged view may reach: room for the panels, or this share of a small screen. */
const EDGE_MARGIN_PIXELS = 200;
const EDGE_MARGIN_SHARE = 0.3;

function looksTheSame(a: World, b: World): boolean {
  const sameRole = (a.playerId === 0) === (b.playerId === 0);
  return sameRole && a.viewRadius === b.viewRadius && distance(a.arena.size, b.arena.size) === 0;
}

export class Camera {
  center = ZERO;
  private screen: Vec2 = { x: 1, y: 1 };
  private span = USUAL_SPAN;
  private minSpan = 1;
  private maxSpan = USUAL_SPAN;
  private world: World | undefined;

  get pixelsPerMeter(): number {
    return Math.sqrt(this.screen.x * this.screen.y) / this.span;
  }

  get bounds(): Box {
    return { min: this.toWorld(ZERO), max: this.toWorld(this.screen) };
  }

  /** The radius of the circle that covers the screen, in metres. */
  get radius(): number {
    return Math.hypot(this.screen.x, this.screen.y) / 2 / this.pixelsPerMeter;
  }

  resize(width: number, height: number): void {
    this.screen = { x: Math.max(width, 1), y: Math.max(height, 1) };
  }

  /** Shows a world from `start`. After a restart or a reconnection, the zoom and a spectator's place stay as they were. */
  enter(world: World, start: Vec2): void {
    const keepsView = this.world !== undefined && looksTheSame(this.world, world);
    this.world = world;
    if (!keepsView) this.fit(world);
    if (!keepsView || world.playerId !== 0) this.center = start;
  }

  /** Starts at a zoom that suits a new world. */
  private fit({ arena: { size }, viewRadius, player, playerId, fog }: World): void {
    const usual = Math.min(USUAL_SPAN, Math.sqrt(this.screen.x * this.screen.y) / MIN_USUAL_PIXELS_PER_METER);
    const worldSpan = 1.25 * Math.sqrt(size.x * size.y);
    this.span = Math.min(playerId === 0 ? 2 * usual : usual, 1.6 * viewRadius, worldSpan);
    this.minSpan = Math.min(this.span, 20 * player.radius);
    // Under fog, a player is sent its team's agents from all over the world.
    const reach = fog && playerId !== 0 ? Infinity : viewRadius;
    this.maxSpan = Math.max(this.span, 3.5 * Math.min(reach, Math.max(size.x, size.y)));
  }

  /**
   * Centres the view on the player. Under fog, what the player is sent is not centred on it, so the view stops near the
   * world's edge and shows more of the world instead.
   */
  follow(player: Vec2): void {
    const { world, screen, pixelsPerMeter } = this;
    this.center = player;
    if (!world?.fog || world.arena.wraps) return;
    const along = (axis: "x" | "y"): number => {
      const size = world.arena.size[axis];
      const margin = Math.min(EDGE_MARGIN_PIXELS, EDGE_MARGIN_SHARE * screen[axis]);
      const inset = Math.min((screen[axis] / 2 - margin) / pixelsPerMeter, size / 2);
      return clamp(player[axis], inset, size - inset);
    };
    this.center = { x: along("x"), y: along("y") };
  }

  /** A factor over 1 zooms in. */
  zoom(factor: number): void {
    this.span = clamp(this.span / factor, this.minSpan, this.maxSpan);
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
