// The movement rule against tests/vectors/movement.txt, which the server's rule passes too.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { create } from "@bufbuild/protobuf";
import { Arena } from "../../sdk/arena.js";
import * as wire from "../../sdk/generated/drover/v1/world_pb.js";
import { TileMap } from "../../sdk/tile_map.js";
import { distance, type Vec2 } from "../../sdk/vec2.js";
import { ROOT } from "../support/process.js";

/** The fields of one line, which are taken from the left. */
class Fields {
  constructor(private readonly words: string[]) {}

  word(): string {
    return this.words.shift() ?? assert.fail("a line of movement.txt lacks a field");
  }

  number(): number {
    return Number(this.word());
  }

  point(): Vec2 {
    return { x: this.number(), y: this.number() };
  }

  remainingWords(): string[] {
    return this.words.splice(0);
  }

  remainingPoints(): Vec2[] {
    const points: Vec2[] = [];
    while (this.words.length > 0) points.push(this.point());
    return points;
  }
}

function readObstacle(shape: string, fields: Fields): wire.Obstacle {
  if (shape === "polygon" || shape === "wall") {
    return create(wire.ObstacleSchema, { shape: { case: shape, value: { points: fields.remainingPoints() } } });
  }
  if (shape === "circle") {
    const value = { center: fields.point(), radius: fields.number() };
    return create(wire.ObstacleSchema, { shape: { case: "circle", value } });
  }
  assert.equal(shape, "track");
  const loop = fields.word() === "loop";
  const radius = fields.number();
  const track = { loop, speed: fields.number(), start: fields.number(), points: fields.remainingPoints() };
  return create(wire.ObstacleSchema, { shape: { case: "circle", value: { radius, track } } });
}

function readMap(fields: Fields): wire.Tiles {
  const cellSize = fields.number();
  const rows = fields.remainingWords();
  const cells = rows.flatMap((row) => row.split(""));
  const runs = cells.flatMap((cell) => [1, cell === "X" ? TileMap.BLOCKED : TileMap.ORDINARY]);
  return create(wire.TilesSchema, { width: rows[0]?.length, height: rows.length, cellSize, runs });
}

/** What the lines since the last "arena" have said. */
class Ground {
  private arena = create(wire.ArenaSchema);
  private timeS = 0;
  private radius = 0;

  read(word: string, fields: Fields): void {
    if (word === "arena") {
      this.arena = create(wire.ArenaSchema, { size: fields.point(), wraps: fields.word() === "wrapping" });
      this.timeS = 0;
      this.radius = 0.5;
    } else if (word === "map") this.arena.tiles = readMap(fields);
    else if (word === "time") this.timeS = fields.number();
    else if (word === "radius") this.radius = fields.number();
    else this.arena.obstacles.push(readObstacle(word, fields));
  }

  walk(from: Vec2, wanted: Vec2, allowance: number): Vec2 {
    const arena = new Arena(this.arena);
    arena.setTime(this.timeS);
    return arena.walk(from, this.radius, wanted, allowance);
  }
}

test("walks end where the shared vectors say", () => {
  const lines = readFileSync(`${ROOT}/tests/vectors/movement.txt`, "utf8").split("\n");
  const ground = new Ground();
  const misses: string[] = [];
  let tolerance = 0;
  let walks = 0;
  for (const [index, line] of lines.entries()) {
    const [word, ...words] = line.replace(/#.*/, "").trim().split(/\s+/);
    const fields = new Fields(words);
    if (word === "tolerance") tolerance = fields.number();
    else if (word === "walk") {
      const end = ground.walk(fields.point(), fields.point(), fields.number());
      const isNear = distance(end, fields.point()) <= tolerance;
      if (!isNear) misses.push(`line ${index + 1} ends at ${end.x} ${end.y}: ${line}`);
      walks++;
    } else if (word) ground.read(word, fields);
  }
  assert.deepEqual(misses, []);
  assert.ok(walks >= 70);
});
