// Solid things in the world.

import { type Box, boundsOf, type Capsule } from "./capsule.js";
import type * as wire from "./generated/drover/v1/world_pb.js";
import { ProtocolError } from "./protocol.js";
import { add, distance, modulo, scale, subtract, type Vec2, ZERO } from "./vec2.js";

export interface Obstacle {
  /** A polygon is solid, and a wall is an open line of no thickness. */
  readonly shape: "circle" | "polygon" | "wall";
  /** A circle has one point: its centre. */
  readonly points: readonly Vec2[];
  readonly radius: number;
  readonly bounds: Box;
  /** Set for a circle that moves. */
  readonly track?: wire.Track;
}

/** Leaves out any obstacle whose shape is newer than this SDK. */
export function readObstacles(obstacles: readonly wire.Obstacle[]): Obstacle[] {
  return obstacles.flatMap(({ shape }): Obstacle[] => {
    if (shape.case === undefined) return [];
    if (shape.case === "circle") return [circle(shape.value.center ?? ZERO, shape.value.radius, shape.value.track)];
    return [{ shape: shape.case, points: shape.value.points, radius: 0, bounds: boundsOf(shape.value.points, 0) }];
  });
}

export function withChanges(before: readonly Obstacle[], { removed, added }: wire.ObstacleChanges): Obstacle[] {
  const gone = new Set(removed);
  const after = before.filter((_, index) => !gone.has(index));
  if (after.length + removed.length !== before.length) throw new ProtocolError("told to remove an unknown obstacle");
  for (const { index, obstacle } of added) {
    if (!obstacle || index > after.length) throw new ProtocolError("told to add an obstacle past the end of the list");
    after.splice(index, 0, ...readObstacles([obstacle]));
  }
  return after;
}

/** The obstacle as it stands when the world is `seconds` old. */
export function obstacleAt(obstacle: Obstacle, seconds: number): Obstacle {
  const { track, radius } = obstacle;
  return track ? circle(travel(track, track.start + track.speed * seconds), radius, track) : obstacle;
}

export function outlineOf({ shape, points, radius }: Obstacle): Capsule[] {
  return segments(points, shape !== "wall").map(([a, b]) => ({ a, b, radius }));
}

function circle(center: Vec2, radius: number, track?: wire.Track): Obstacle {
  return { shape: "circle", points: [center], radius, bounds: boundsOf([center], radius), track };
}

function segments(points: readonly Vec2[], loop: boolean): [Vec2, Vec2][] {
  return (loop ? points : points.slice(0, -1)).map((from, i) => [from, points[(i + 1) % points.length] ?? from]);
}

function travel({ points, loop }: wire.Track, meters: number): Vec2 {
  const legs = segments(points, loop);
  const whole = legs.reduce((sum, [from, to]) => sum + distance(from, to), 0);
  const intoLap = modulo(meters, loop ? whole : 2 * whole);
  let left = intoLap > whole ? 2 * whole - intoLap : intoLap;
  for (const [from, to] of legs) {
    const leg = distance(from, to);
    if (left < leg) return add(from, scale(subtract(to, from), left / leg));
    left -= leg;
  }
  return points[loop ? 0 : points.length - 1] ?? ZERO;
}
