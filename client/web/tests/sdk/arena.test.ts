// Maps, moving circles and the line of sight. Walks are in movement_vectors.test.ts.

import assert from "node:assert/strict";
import { test } from "node:test";
import { create, type MessageInitShape } from "@bufbuild/protobuf";
import { Arena } from "../../sdk/arena.js";
import { ArenaSchema } from "../../sdk/generated/drover/v1/world_pb.js";
import type { Vec2 } from "../../sdk/vec2.js";

type Init = Exclude<MessageInitShape<typeof ArenaSchema>, { $typeName: string }>;

const arenaOf = (init: Init): Arena => new Arena(create(ArenaSchema, { size: { x: 20, y: 20 }, ...init }));

test("a map whose runs do not fill it is refused", () => {
  assert.throws(() => arenaOf({ tiles: { width: 3, height: 3, cellSize: 1, runs: [8, 4] } }), /do not add up/);
});

test("a circle goes to and fro on an open track, and round a loop", () => {
  const points = [
    { x: 0, y: 0 },
    { x: 4, y: 0 },
    { x: 4, y: 3 },
  ];
  const placeAt = (loop: boolean, seconds: number): Vec2 | undefined => {
    const circle = { radius: 1, track: { points, loop, speed: 2, start: 1.5 } };
    const arena = arenaOf({ obstacles: [{ shape: { case: "circle", value: circle } }] });
    arena.setTime(seconds);
    return arena.obstacles[0]?.points[0];
  };
  assert.deepEqual(placeAt(false, 4), { x: 4, y: 0.5 });
  assert.deepEqual(placeAt(true, 4), { x: 2, y: 1.5 });
  assert.deepEqual(placeAt(true, 6), { x: 1.5, y: 0 });
});

test("a wall, a circle and a polygon each block the line of sight, which passes beside them", () => {
  const at = (...coordinates: [number, number][]): { points: Vec2[] } => ({
    points: coordinates.map(([x, y]) => ({ x, y })),
  });
  const arenas = [
    arenaOf({ obstacles: [{ shape: { case: "wall", value: at([15, 9], [15, 10], [15, 11]) } }] }),
    arenaOf({ obstacles: [{ shape: { case: "circle", value: { center: { x: 15, y: 10 }, radius: 1 } } }] }),
    arenaOf({ obstacles: [{ shape: { case: "polygon", value: at([14, 10], [15, 9], [16, 10], [15, 11]) } }] }),
  ];
  for (const arena of arenas) {
    assert.equal(arena.hasLineOfSight({ x: 1, y: 10 }, { x: 19, y: 10 }), false);
    assert.equal(arena.hasLineOfSight({ x: 19, y: 10 }, { x: 1, y: 10 }), false);
    assert.equal(arena.hasLineOfSight({ x: 1, y: 10 }, { x: 13.9, y: 10 }), true);
    assert.equal(arena.hasLineOfSight({ x: 1, y: 11.1 }, { x: 19, y: 11.1 }), true);
    assert.equal(arena.hasLineOfSight({ x: 1, y: 10 }, { x: 1, y: 10 }), true);
  }
});

test("blocked cells block the line of sight, also where two of them meet only at a corner", () => {
  // The top right and the bottom left quarters are blocked.
  const arena = arenaOf({ tiles: { width: 2, height: 2, cellSize: 10, runs: [1, 4, 2, 0, 1, 4] } });
  assert.equal(arena.hasLineOfSight({ x: 1, y: 1 }, { x: 9, y: 9 }), true);
  assert.equal(arena.hasLineOfSight({ x: 1, y: 1 }, { x: 19, y: 19 }), false);
  assert.equal(arena.hasLineOfSight({ x: 1, y: 1 }, { x: 19, y: 12 }), false);
});

test("in a wrapping world, the line of sight goes over the edge", () => {
  const withCircleAt = (x: number): Arena =>
    arenaOf({ wraps: true, obstacles: [{ shape: { case: "circle", value: { center: { x, y: 10 }, radius: 1 } } }] });
  assert.equal(withCircleAt(10).hasLineOfSight({ x: 3, y: 10 }, { x: 16, y: 10 }), true);
  assert.equal(withCircleAt(18).hasLineOfSight({ x: 3, y: 10 }, { x: 16, y: 10 }), false);
});
