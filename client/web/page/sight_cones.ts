// Draws what the agents of a kind with `show_sight` watch. All is in the world's coordinates.

import { boundsOf, type Capsule, firstTouch, overlaps } from "../sdk/capsule.js";
import type { Agent, Arena, Box, SightCone, Vec2, World } from "../sdk/index.js";
import { add, distance, remainder, scale } from "../sdk/vec2.js";
import { cssColor } from "./dom.js";
import { colorOf } from "./teams.js";

const TURN = 2 * Math.PI;
/** Only this many are drawn, nearest to the middle of the screen first, since each casts many rays. */
const MAX_CONES = 48;
const RAY_STEP = TURN / 120;
/** A ray passes this many radians to either side of a wall's end, so that the shadow has a straight edge. */
const CORNER_OFFSET = 1e-3;
/** Among more walls than this, the rays at their ends are left out, since every ray is tested against every wall. */
const MAX_WALLS_WITH_CORNERS = 48;
/** Rays have a thickness, so that rounding cannot let one through the joint of two walls. */
const RAY_RADIUS = 1e-3;

export function drawSightCones(
  context: CanvasRenderingContext2D,
  world: World,
  crowd: readonly (readonly Agent[])[],
  view: Box,
  pixel: number,
): void {
  const middle = scale(add(view.min, view.max), 0.5);
  const watchers = crowd.filter((_, kind) => world.kindOf({ kind }).stateLooks.some(({ cones }) => cones.length > 0));
  const visible = watchers
    .flat()
    .flatMap((agent) => (world.lookOf(agent)?.cones ?? []).map((cone) => ({ agent, cone })))
    .filter(({ agent, cone }) => overlaps(boundsOf([agent], cone.radius), view))
    .sort((a, b) => distance(a.agent, middle) - distance(b.agent, middle));
  if (visible.length === 0) return;
  context.save();
  context.beginPath();
  context.rect(0, 0, world.arena.size.x, world.arena.size.y);
  context.clip();
  context.lineWidth = pixel;
  for (const { agent, cone } of visible.slice(0, MAX_CONES)) {
    const color = cssColor(colorOf(world, agent));
    context.beginPath();
    for (const { x, y } of outlineOfCone(world.arena, agent, cone)) context.lineTo(x, y);
    context.closePath();
    context.fillStyle = `${color}1f`;
    context.fill();
    context.strokeStyle = `${color}59`;
    context.stroke();
  }
  context.restore();
}

/** The polygon that an agent sees: a sector about its heading, cut off by walls. */
export function outlineOfCone(
  arena: Arena,
  eye: Pick<Agent, "x" | "y" | "heading">,
  { radius, angle }: Pick<SightCone, "radius" | "angle">,
): Vec2[] {
  const walls = arena.wallsIn(boundsOf([eye], radius));
  const half = Math.min(angle, TURN) / 2;
  const steps = Math.max(Math.ceil((2 * half) / RAY_STEP), 1);
  const even = Array.from({ length: steps + 1 }, (_, step) => half * ((2 * step) / steps - 1));
  const corners = walls.length > MAX_WALLS_WITH_CORNERS ? [] : walls.flatMap(({ a, b }) => [a, b]);
  const pastCorners = corners
    .map(({ x, y }) => remainder(Math.atan2(y - eye.y, x - eye.x) - eye.heading, TURN))
    .flatMap((turn) => [turn - CORNER_OFFSET, turn + CORNER_OFFSET])
    .filter((turn) => Math.abs(turn) < half);
  const rim = [...new Set([...even, ...pastCorners])]
    .sort((a, b) => a - b)
    .map((turn) => endOfRay(walls, eye, eye.heading + turn, radius));
  return angle < TURN - CORNER_OFFSET ? [{ x: eye.x, y: eye.y }, ...rim] : rim;
}

function endOfRay(walls: readonly Capsule[], from: Vec2, heading: number, range: number): Vec2 {
  const ray = { x: range * Math.cos(heading), y: range * Math.sin(heading) };
  const share = walls.reduce((least, wall) => Math.min(least, firstTouch(wall, from, RAY_RADIUS, ray)), 1);
  return add(from, scale(ray, share));
}
