// The one shape that every obstacle is made of, and how a moving disc meets it.

import { add, clamp, cross, dot, length, scale, subtract, type Vec2 } from "./vec2.js";

/** All points within `radius` of a segment. A wall has a radius of 0, and a circle has `a` equal to `b`. */
export interface Capsule {
  readonly a: Vec2;
  readonly b: Vec2;
  readonly radius: number;
}

export interface Box {
  readonly min: Vec2;
  readonly max: Vec2;
}

export function boundsOf(points: readonly Vec2[], margin: number): Box {
  const min = { x: Infinity, y: Infinity };
  const max = { x: -Infinity, y: -Infinity };
  for (const { x, y } of points) {
    min.x = Math.min(min.x, x - margin);
    min.y = Math.min(min.y, y - margin);
    max.x = Math.max(max.x, x + margin);
    max.y = Math.max(max.y, y + margin);
  }
  return { min, max };
}

export function overlaps(a: Box, b: Box): boolean {
  return a.min.x <= b.max.x && b.min.x <= a.max.x && a.min.y <= b.max.y && b.min.y <= a.max.y;
}

export function shifted({ a, b, radius }: Capsule, shift: Vec2): Capsule {
  return { a: add(a, shift), b: add(b, shift), radius };
}

/** From the nearest point of a capsule's segment to `point`. */
function offsetFrom({ a, b }: Capsule, point: Vec2): Vec2 {
  const along = subtract(b, a);
  const offset = subtract(point, a);
  const share = dot(along, along) > 0 ? clamp(dot(offset, along) / dot(along, along), 0, 1) : 0;
  return subtract(offset, scale(along, share));
}

/** The way out for a point that is on the segment itself: to the segment's right, or along x from a circle's centre. */
function sideOf({ a, b }: Capsule): Vec2 {
  const right = { x: a.y - b.y, y: b.x - a.x };
  return length(right) > 0 ? scale(right, 1 / length(right)) : { x: 1, y: 0 };
}

/** How far a point is from a capsule's surface (negative inside), and the way straight out. */
export function clearance(capsule: Capsule, point: Vec2): { distance: number; normal: Vec2 } {
  const away = offsetFrom(capsule, point);
  const distance = length(away);
  return { distance: distance - capsule.radius, normal: distance > 0 ? scale(away, 1 / distance) : sideOf(capsule) };
}

/** The fraction of `move` that a disc covers before it touches the capsule. Over 1 if the disc never touches. */
export function firstTouch(capsule: Capsule, center: Vec2, radius: number, move: Vec2): number {
  const reach = radius + capsule.radius;
  const away = offsetFrom(capsule, center);
  if (length(away) <= reach) return dot(away, move) < 0 ? 0 : Infinity;
  return Math.min(
    entersSide(subtract(capsule.b, capsule.a), subtract(center, capsule.a), move, reach),
    entersCircle(subtract(center, capsule.a), move, reach),
    entersCircle(subtract(center, capsule.b), move, reach),
  );
}

function entersCircle(offset: Vec2, move: Vec2, radius: number): number {
  const closing = -dot(offset, move);
  const excess = dot(offset, offset) - radius * radius;
  const discriminant = closing * closing - dot(move, move) * excess;
  return closing > 0 && discriminant >= 0 ? excess / (closing + Math.sqrt(discriminant)) : Infinity;
}

function entersSide(along: Vec2, offset: Vec2, move: Vec2, radius: number): number {
  const height = cross(along, offset);
  const closing = -Math.sign(height) * cross(along, move);
  const excess = Math.abs(height) - radius * length(along);
  if (closing <= 0 || excess < 0) return Infinity;
  const reached = dot(along, offset) + (dot(along, move) * excess) / closing;
  return reached >= 0 && reached <= dot(along, along) ? excess / closing : Infinity;
}
