import assert from "node:assert/strict";
import { test } from "node:test";
import { create, type MessageInitShape } from "@bufbuild/protobuf";
import { Arena } from "../../sdk/arena.js";
import { ArenaSchema } from "../../sdk/generated/drover/v1/world_pb.js";
import type { Vec2 } from "../../sdk/vec2.js";
import { assertNear } from "../support/wire.js";

type Init = Exclude<MessageInitShape<typeof ArenaSchema>, { $typeName: string }>;

const arenaOf = (init: Init): Arena => new Arena(create(ArenaSchema, { size: { x: 20, y: 20 }, ...init }));

function assertWalk(arena: Arena, from: Vec2, wanted: Vec2, expected: Vec2, allowance = Infinity): void {
  const end = arena.walk(from, 0.5, wanted, allowance);
  assertNear(end.x, expected.x, 0.002);
  assertNear(end.y, expected.y, 0.002);
}

test("a walk is held to its allowance, slides along an edge and stops in a corner", () => {
  const arena = arenaOf({});
  assertWalk(arena, { x: 1, y: 1 }, { x: 7, y: 9 }, { x: 4, y: 5 }, 5);
  assertWalk(arena, { x: 1, y: 1 }, { x: -3, y: 4 }, { x: 0.5, y: 4 });
  assertWalk(arena, { x: 1, y: 2 }, { x: -3, y: -3 }, { x: 0.5, y: 0.5 });
});

test("a wrapping world is crossed the short way, and its walls are met over the edge", () => {
  const wall = {
    shape: {
      case: "wall" as const,
      value: {
        points: [
          { x: 2, y: 0 },
          { x: 2, y: 10 },
        ],
      },
    },
  };
  const arena = arenaOf({ wraps: true, obstacles: [wall] });
  assertWalk(arena, { x: 19, y: 15 }, { x: 4, y: 15 }, { x: 4, y: 15 });
  assertWalk(arena, { x: 19, y: 5 }, { x: 4, y: 5 }, { x: 1.5, y: 5 });
});

test("a gap in a map of exactly the body's width lets it through", () => {
  const arena = arenaOf({ tiles: { width: 3, height: 3, cellSize: 1, runs: [3, 4, 1, 0, 1, 4, 1, 0, 3, 4] } });
  assertWalk(arena, { x: 1.5, y: 0.5 }, { x: 1.5, y: 2.5 }, { x: 1.5, y: 2.5 });
  assertWalk(arena, { x: 0.5, y: 0.5 }, { x: 0.5, y: 2.5 }, { x: 0.5, y: 0.5 });
});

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
