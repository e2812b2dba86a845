import assert from "node:assert/strict";
import { test } from "node:test";
import type { Snapshot } from "../../sdk/generated/drover/v1/snapshot_pb.js";
import { agentsAt } from "../../sdk/interpolation.js";
import { type Removal, Replica } from "../../sdk/replica.js";
import { Timeline } from "../../sdk/timeline.js";
import { assertNear, AT_REST, end, frameOf, fresh, HEADER, op, snapshot, u } from "../support/wire.js";

const apply = (replica: Replica, message: Snapshot): Removal[] | undefined =>
  replica.apply(message, message.timeMs / 1000, 1);

function replicaOf(...messages: Snapshot[]): Replica {
  const replica = new Replica(60);
  for (const message of messages) assert.ok(apply(replica, message));
  return replica;
}

const death = (frame: number): Snapshot => snapshot(frame, HEADER + op("died") + end());
/** At 1 m/s. */
const WALKER = { ...AT_REST, vx: 8 };

test("a removal is told once, and a late part cannot undo it", () => {
  const replica = replicaOf(frameOf(1, AT_REST));
  assert.deepEqual(apply(replica, death(3)), [{ state: AT_REST, died: true }]);
  assert.deepEqual(apply(replica, death(4)), []);
  assert.deepEqual(apply(replica, frameOf(2, AT_REST)), []);
  assert.equal(replica.latest[0]?.state, null);
});

test("repeats, old frames and parts whose baseline has gone are dropped", () => {
  const replica = replicaOf(frameOf(1, AT_REST), frameOf(40));
  assert.equal(apply(replica, frameOf(40)), undefined);
  assert.equal(apply(replica, frameOf(8)), undefined);
  assert.equal(apply(replica, snapshot(10, `${HEADER}${op("age")}${u(5, 9)} 001 1 ${end(AT_REST)}`)), undefined);
  assert.deepEqual(
    replica.frames.map(({ number }) => number),
    [40],
  );
});

test("a malformed part changes nothing", () => {
  const replica = replicaOf(frameOf(1, AT_REST));
  assert.throws(() => apply(replica, snapshot(2, HEADER + fresh(WALKER) + end())));
  assert.equal(replica.newest?.number, 1);
  assert.deepEqual(replica.latest[0]?.state, AT_REST);
});

test("an acknowledgement names each part, across the wrap of the frame counter", () => {
  const replica = replicaOf({ ...frameOf(0), frame: 2 ** 32 - 1 }, frameOf(1), { ...frameOf(1), part: 63 });
  const ack = replica.acknowledgement();
  assert.equal(ack?.frame, 1);
  assert.deepEqual(ack.parts.slice(0, 4), [1n + 2n ** 63n, 0n, 1n, 0n]);
});

test("an agent is drawn between the frames that mention it, turning the short way", () => {
  const replica = replicaOf(
    frameOf(0, { ...AT_REST, heading: 120 }),
    frameOf(1),
    frameOf(2, { ...AT_REST, x: 64, heading: 8 }),
  );
  const [agent] = agentsAt(replica, 0.075, 1);
  assertNear(agent?.x, 0.75);
  assertNear(agent?.heading, (132 / 128) * 2 * Math.PI);
});

test("a jump, or a seat's new agent, is not interpolated", () => {
  for (const change of [{ jumps: 1 }, { id: 2 }]) {
    const replica = replicaOf(frameOf(0, AT_REST), frameOf(1, { ...AT_REST, ...change, x: 640 }));
    assert.equal(agentsAt(replica, 0.04, 1)[0]?.x, 0);
    assert.equal(agentsAt(replica, 0.05, 1)[0]?.x, 10);
  }
});

test("an agent is drawn from its first frame until its removal", () => {
  const replica = replicaOf(frameOf(0), frameOf(1, AT_REST), death(2));
  assert.deepEqual(
    [0.04, 0.06, 0.11].map((timeS) => agentsAt(replica, timeS, 1).length),
    [0, 1, 0],
  );
});

test("without snapshots an agent runs on for a quarter of a second, unless the world is paused", () => {
  const replica = replicaOf(frameOf(0, WALKER));
  assertNear(agentsAt(replica, 0.1, 1)[0]?.x, 0.1);
  assertNear(agentsAt(replica, 9, 1)[0]?.x, 0.25);
  assertNear(agentsAt(replica, 9, 0)[0]?.x, 0);
});

test("an agent that is deferred past the whole history is still drawn", () => {
  const replica = replicaOf(frameOf(0, WALKER), ...Array.from({ length: 40 }, (_, i) => frameOf(i + 1)));
  assertNear(agentsAt(replica, 1.9, 1)[0]?.x, 1);
  apply(replica, frameOf(41, { ...WALKER, x: 131 }));
  assertNear(agentsAt(replica, 2, 1)[0]?.x, 2, 0.01);
});

test("the delay grows to cover jitter, across the wrap of the server's clock", () => {
  const timeline = new Timeline(20);
  let starved = 0;
  for (let frame = 0; frame < 400; frame++) {
    const nowS = 1000 + frame * 0.05 + (frame % 4 === 3 ? 0.045 : 0);
    if (frame > 100 && timeline.renderTime(nowS) > (frame - 1) * 0.05) starved++;
    timeline.onFrame((2 ** 32 - 5000 + 50 * frame) >>> 0, nowS);
    timeline.advance(0.05);
  }
  assert.equal(starved, 0);
  assertNear(timeline.renderTime(1020), 20 - 0.05 - 0.045 - 0.01);
  assert.equal(timeline.toWireTime(19), 14000);
});
