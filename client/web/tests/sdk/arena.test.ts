// Maps and moving circles. Walks are in movement_vectors.test.ts.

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
