import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { create, fromBinary } from "@bufbuild/protobuf";
import { type AgentState, decodePart, type Part } from "../../sdk/compact.js";
import { Vec2Schema } from "../../sdk/generated/drover/v1/geometry_pb.js";
import { ServerMessageSchema } from "../../sdk/generated/drover/v1/messages_pb.js";
import type { Snapshot } from "../../sdk/generated/drover/v1/snapshot_pb.js";
import { ProtocolError } from "../../sdk/protocol.js";
import { Replica } from "../../sdk/replica.js";
import { ROOT } from "../support/process.js";
import { AT_REST, end, frameOf, fresh, g, HEADER, op, snapshot, u, zigzag } from "../support/wire.js";

function decode(message: Snapshot, old: AgentState = AT_REST, oldTick = 0, tickRate = 60): Part {
  return decodePart(message, { tickRate, kindCount: 2, frameAged: () => ({ tick: oldTick, seats: [old] }) });
}

function readVectors(): { message: Snapshot; lines: string[] }[] {
  const [head, ...blocks] = readFileSync(`${ROOT}/tests/vectors/compact.txt`, "utf8").split(/^message /m);
  assert.match(head ?? "", /^tick_rate 60 kinds 4$/m);
  return blocks.map((block) => {
    const [hex = "", ...lines] = block.trim().split(/\r?\n/);
    const { body } = fromBinary(ServerMessageSchema, Buffer.from(hex, "hex"));
    assert.ok(body.case === "snapshot");
    return { message: body.value, lines };
  });
}

test("the shared vectors decode to what they say", () => {
  const replica = new Replica(60);
  const vectors = readVectors();
  assert.ok(vectors.length > 30);
  for (const { message, lines } of vectors) {
    const frameAged = (age: number): Replica["newest"] =>
      replica.frames.find(({ number }) => number >>> 0 === (message.frame - age) >>> 0);
    const { states, removals } = decodePart(message, { tickRate: 60, kindCount: 4, frameAged });
    const said = [
      ...states.map(({ seat, state: s }) => ["agent", seat, s.id, s.kind, s.x, s.y, s.vx, s.vy, s.heading, s.jumps]),
      ...removals.map(({ seat, died }) => [died ? "died" : "left", seat]),
    ];
    assert.deepEqual(said.map((words) => words.join(" ")).sort(), lines.sort());
    assert.ok(replica.apply(message, 0, 4));
  }
});

test("the manual's example decodes as the manual says", () => {
  const example = readFileSync(`${ROOT}/docs/protocol.md`, "utf8").split("### An example")[1]?.split("###")[0] ?? "";
  const message = snapshot(2, [...example.matchAll(/^\| `([01 ]+)` \|/gm)].map((row) => row[1]).join(""));
  message.playerPosition = create(Vec2Schema, { x: 1, y: 1 });
  const old = { id: 5, kind: 0, x: 100, y: 200, vx: 8, vy: 0, heading: 128, jumps: 0 };
  assert.deepEqual(decode(message, old), {
    states: [
      { seat: 0, state: { ...old, x: 107, y: 200, vx: 10, vy: -2 } },
      { seat: 3, state: { id: 9, kind: 1, x: 74, y: 60, vx: 16, vy: 0, heading: 32, jumps: 0 } },
    ],
    removals: [{ seat: 2, died: false }],
  });
});

test("ids and offsets may use all 32 bits", () => {
  const state = { ...AT_REST, id: 2 ** 32 - 1, x: -(2 ** 31), y: 2 ** 31 - 1, vx: -32768, vy: 32767 };
  assert.deepEqual(decode(frameOf(1, state)).states, [{ seat: 0, state }]);
});

test("travel is exact past 32 bits, and rounds down below zero", () => {
  // 1,000 m/s for 3 s at 1 Hz is 192,000 steps.
  const old = { ...AT_REST, vx: 8000, vy: -8000 };
  const state = { ...old, x: 192000, y: -192001 };
  const bits = `${HEADER}${op("age")}${u(5, 1)} 1 1 ${g(0, 0)}${g(0, 0)}${g(0, 0)}${g(0, zigzag(-1))}${end(state)}`;
  assert.deepEqual(decode(snapshot(1, bits), old, 0, 1).states, [{ seat: 0, state }]);
});

for (const [fault, bits] of Object.entries({
  "runs past its end": HEADER + fresh(AT_REST),
  "fails its checksum": HEADER + fresh(AT_REST) + end(),
  "unknown entry": HEADER + "0".repeat(9),
  "too long": HEADER + op("skip") + "0".repeat(40),
  "the age 25": HEADER + op("age") + u(5, 25),
  "age 0 that never existed": `${HEADER} 001 1`,
  "age 1 that never existed": `${HEADER}${op("age")}${u(5, 1)} 001 ${g(0, 2 ** 26)}`,
  "past the last seat": HEADER + op("skip") + g(0, 32767) + op("left") + end(),
  "id 0": HEADER + fresh({ ...AT_REST, id: 0 }),
  "kind 2": HEADER + fresh({ ...AT_REST, kind: 2 }),
})) {
  test(`a part is refused with "${fault}"`, () => {
    assert.throws(() => decode(snapshot(1, bits)), { name: "ProtocolError", message: new RegExp(fault) });
  });
}

test("a flipped bit gives a part or a ProtocolError, and nothing else", () => {
  const message = readVectors()[0]?.message;
  assert.ok(message);
  let refused = 0;
  for (let bit = 0; bit < 8 * message.compact.length; bit++) {
    const compact = message.compact.map((byte, i) => (i === bit >> 3 ? byte ^ (1 << (bit & 7)) : byte));
    try {
      new Replica(60).apply({ ...message, compact }, 0, 4);
    } catch (error) {
      assert.ok(error instanceof ProtocolError, String(error));
      refused++;
    }
  }
  assert.ok(refused > 7 * message.compact.length);
});
