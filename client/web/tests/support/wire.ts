// Messages made by hand, for tests with no server.

import assert from "node:assert/strict";
import { create } from "@bufbuild/protobuf";
import type { AgentState } from "../../sdk/compact.js";
import { type Snapshot, SnapshotSchema } from "../../sdk/generated/drover/v1/snapshot_pb.js";

export const AT_REST: AgentState = { id: 1, kind: 0, x: 0, y: 0, vx: 0, vy: 0, heading: 0, jumps: 0 };

/** From 0s and 1s in stream order. Spaces are for the reader. */
export function fromBits(text: string): Uint8Array {
  const bytes = text.replaceAll(" ", "").match(/.{1,8}/g) ?? [];
  return Uint8Array.from(bytes, (bits) => parseInt(reversed(bits), 2));
}

export const u = (bits: number, value: number): string =>
  bits > 0 ? reversed(value.toString(2).padStart(bits, "0")) : "";

export function g(order: number, value: number): string {
  const bits = Math.floor(Math.log2(value + 2 ** order));
  return `${"0".repeat(bits - order)}1${u(bits, value + 2 ** order - 2 ** bits)}`;
}

export const zigzag = (value: number): number => (value < 0 ? -2 * value - 1 : 2 * value);
const OPS = ["moved", "turned", "still", "skip", "fresh", "left", "age", "died", "end"] as const;
export const op = (name: (typeof OPS)[number]): string => `${"0".repeat(OPS.indexOf(name))}1`;
/** Orders of 0, and ids and offsets of 32 bits. */
export const HEADER = "000 000 000 11111 11111";

export function fresh({ id, kind, x, y, vx, vy, heading, jumps }: AgentState): string {
  const extras = (heading === 128 ? "0" : `1${u(7, heading)}`) + u(2, jumps);
  const motion = u(32, zigzag(x)) + u(32, zigzag(y)) + g(6, zigzag(vx)) + g(6, zigzag(vy));
  return op("fresh") + u(32, id) + extras + g(1, kind) + motion;
}

export function end(...states: AgentState[]): string {
  const terms = states.map(
    (s) => s.id + 3 * s.x + 5 * s.y + 7 * s.vx + 11 * s.vy + 13 * s.heading + 17 * s.jumps + 19 * s.kind,
  );
  return op("end") + u(16, terms.reduce((sum, term) => sum + term, 0) & 0xffff);
}

/** Frames are 3 ticks and 50 ms apart. */
export function snapshot(frame: number, bits: string): Snapshot {
  return create(SnapshotSchema, {
    frame,
    epoch: 1,
    tick: BigInt(3 * frame),
    timeMs: 50 * frame,
    compact: fromBits(bits),
  });
}

/** A frame that gives these states to the first seats. */
export const frameOf = (frame: number, ...states: AgentState[]): Snapshot =>
  snapshot(frame, HEADER + states.map(fresh).join("") + end(...states));

export function assertNear(actual: number | undefined, expected: number, tolerance = 1e-6): void {
  assert.ok(
    Math.abs((actual ?? NaN) - expected) <= tolerance,
    `${String(actual)} is not within ${tolerance} of ${expected}`,
  );
}

function reversed(bits: string): string {
  return bits.split("").reverse().join("");
}
