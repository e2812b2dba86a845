import assert from "node:assert/strict";
import { test } from "node:test";
import { create, fromBinary, type MessageInitShape, toBinary } from "@bufbuild/protobuf";
import { Vec2Schema } from "../../sdk/generated/drover/v1/geometry_pb.js";
import {
  type ClientMessage,
  ClientMessageSchema,
  ServerMessageSchema,
} from "../../sdk/generated/drover/v1/messages_pb.js";
import type { Input } from "../../sdk/generated/drover/v1/session_pb.js";
import { PlayerMotionSchema } from "../../sdk/generated/drover/v1/snapshot_pb.js";
import { type Obstacle, ObstacleSchema } from "../../sdk/generated/drover/v1/world_pb.js";
import { type GameEvent, ProtocolError, Session, type World } from "../../sdk/index.js";
import { playUrl } from "../../sdk/socket.js";
import { assertNear, AT_REST, frameOf } from "../support/wire.js";

const KINDS = [
  { name: "player", radius: 0.5, maxSpeed: 8, values: [{ name: "health", min: 0, max: 100 }] },
  { name: "wolf", states: ["idle", "hunt"] },
];

/** A session whose server is the test, in virtual time. */
class Rig {
  readonly sent: ClientMessage[] = [];
  readonly heard: [string, unknown][] = [];
  readonly session = new Session(
    {},
    {
      send: (bytes) => this.sent.push(fromBinary(ClientMessageSchema, bytes)),
      emit: (name, payload) => this.heard.push([name, payload]),
    },
  );
  nowS = 100;

  constructor() {
    this.welcome(1);
  }

  get world(): World {
    assert.ok(this.session.world);
    return this.session.world;
  }

  get inputs(): Input[] {
    return this.sent.flatMap(({ body }) => (body.case === "input" ? [body.value] : []));
  }

  tell(body: MessageInitShape<typeof ServerMessageSchema>["body"]): void {
    this.session.receive(toBinary(ServerMessageSchema, create(ServerMessageSchema, { body } as object)), this.nowS);
  }

  welcome(epoch: number): void {
    const arena = { size: { x: 100, y: 100 } };
    const game = { kinds: KINDS, worldValues: [{ name: "wave" }], actions: [{ name: "fire", rate: 5 }] };
    const value = { epoch, playerId: 7, position: { x: 50, y: 50 }, tickRate: 60, snapshotRate: 20, arena, ...game };
    this.tell({ case: "welcome", value });
  }

  grant(frame: number, inputSequence: number, x: number, given?: MessageInitShape<typeof PlayerMotionSchema>): void {
    const playerPosition = create(Vec2Schema, { x, y: 50 });
    const motion = given && create(PlayerMotionSchema, given);
    this.tell({ case: "snapshot", value: { ...frameOf(frame), inputSequence, playerPosition, motion } });
  }

  run(seconds: number): void {
    for (let i = 0; i < Math.round(seconds * 100); i++) this.session.update((this.nowS += 0.01));
  }
}

test("the player moves at once, at no more than its speed, with about 60 inputs a second", () => {
  const rig = new Rig();
  rig.session.moveAt({ x: 1000, y: 0 });
  rig.run(1);
  assertNear(rig.session.position.x, 58, 0.01);
  assertNear(rig.inputs.length, 60, 1);
  assert.equal(rig.inputs.at(-1)?.sequence, rig.inputs.length);
});

test("a run to a place stops there", () => {
  const rig = new Rig();
  rig.session.moveTo({ x: 53, y: 54 });
  rig.run(1);
  assert.deepEqual(rig.session.position, { x: 53, y: 54 });
});

test("a correction fades in, and an expected position is none", () => {
  const rig = new Rig();
  rig.run(0.1);
  rig.grant(1, 2, 50);
  assert.equal(rig.session.statistics.corrections, 0);
  rig.grant(2, rig.inputs.length, 48);
  assert.equal(rig.session.statistics.corrections, 1);
  assertNear(rig.session.position.x, 50);
  rig.run(1);
  assertNear(rig.session.position.x, 48, 0.001);
});

test("the player keeps the world's pace", () => {
  const rig = new Rig();
  rig.session.moveAt({ x: 8, y: 0 });
  rig.tell({ case: "pace", value: { paused: true, timeScale: 1 } });
  rig.run(1);
  assert.equal(rig.session.position.x, 50);
  rig.tell({ case: "pace", value: { timeScale: 0.5 } });
  rig.run(1);
  assertNear(rig.session.position.x, 54, 0.01);
});

test("a new epoch forgets the old world, ignores its snapshots, and carries the sequence on", () => {
  const rig = new Rig();
  rig.tell({ case: "snapshot", value: frameOf(1, AT_REST) });
  rig.run(0.01);
  assert.equal(rig.session.agents(rig.nowS).length, 2);
  assert.equal(rig.sent[1]?.ack?.epoch, 1);
  rig.welcome(2);
  rig.tell({ case: "snapshot", value: frameOf(2, AT_REST) });
  rig.run(0.01);
  assert.deepEqual(
    rig.session.agents(rig.nowS).map(({ id }) => id),
    [7],
  );
  assert.deepEqual(
    rig.inputs.map(({ sequence, epoch }) => [sequence, epoch]),
    [
      [1, 1],
      [2, 2],
    ],
  );
});

test("states, values and names are kept until they are withdrawn", () => {
  const rig = new Rig();
  const agents = [
    { id: 7, values: [80] },
    { id: 3, state: 1 },
  ];
  rig.tell({ case: "details", value: { agents, worldValues: [2] } });
  rig.tell({
    case: "roster",
    value: {
      joined: [
        { id: 7, name: "Ada" },
        { id: 8, name: "Bo" },
      ],
      left: [8],
    },
  });
  assert.equal(rig.world.stateOf({ id: 3, kind: 1 }), "hunt");
  rig.tell({ case: "details", value: { forget: [3] } });
  assert.equal(rig.world.stateOf({ id: 3, kind: 1 }), undefined);
  assert.deepEqual(rig.world.valuesOf({ id: 7, kind: 0 }), [{ name: "health", value: 80, min: 0, max: 100 }]);
  assert.deepEqual(rig.world.values, [{ name: "wave", value: 2, min: undefined, max: undefined }]);
  assert.deepEqual([...rig.world.names], [[7, "Ada"]]);
});

test("an added kind can be used once it has been told", () => {
  const rig = new Rig();
  rig.tell({ case: "kinds", value: { kinds: [...KINDS, { name: "bat" }], viewRadius: 30 } });
  rig.tell({ case: "snapshot", value: { ...frameOf(1, { ...AT_REST, kind: 2 }), kindCount: 3 } });
  assert.deepEqual(
    rig.session.agents(rig.nowS).map((agent) => rig.world.kindOf(agent).name),
    ["bat", "player"],
  );
  assert.equal(rig.world.viewRadius, 30);
});

test("only the client's own contacts count as catches", () => {
  const rig = new Rig();
  for (const playerId of [7, 8])
    rig.tell({ case: "event", value: { what: { case: "contact", value: { playerId, untold: 2 } } } });
  assert.equal(rig.session.statistics.catches, 3);
  assert.deepEqual(
    rig.heard.map(([name]) => name),
    ["welcome", "contact", "event", "event"],
  );
});

test("an action follows an input, and names the moment on the screen", () => {
  const rig = new Rig();
  rig.grant(100, 0, 50);
  rig.session.act("fire", { x: 1, y: 2 }, rig.nowS);
  const [input, action] = rig.sent.slice(-2).map(({ body }) => body);
  assert.equal(input?.case, "input");
  assert.ok(action?.case === "action");
  assert.equal(action.value.seenTimeMs, 5000 - 75 - 10);
});

test("the round trip leaves out the time that the server held the ping", () => {
  const rig = new Rig();
  rig.run(0.09);
  const ping = rig.sent.find(({ body }) => body.case === "ping")?.body;
  assert.ok(ping?.case === "ping");
  rig.tell({ case: "pong", value: { stamp: ping.value.stamp, heldUs: 30_000 } });
  assertNear(rig.session.statistics.roundTripS, 0.05, 1e-5);
});

test("a caller's mistakes are named, and never reach the server", () => {
  const { session, sent, nowS } = new Rig();
  assert.throws(() => session.moveTo({ x: NaN, y: 0 }), /a place must have a finite x and y/);
  assert.throws(() => session.lookAt({ x: 1e300, y: 0 }), RangeError);
  assert.throws(() => session.act("fir", { x: 0, y: 0 }, nowS), /no action "fir"; it has \[fire\]/);
  assert.equal(sent.length, 1);
});

test("an unknown message is skipped, and bytes that are no message are a ProtocolError", () => {
  const { session, heard } = new Rig();
  session.receive(Uint8Array.of(0xfa, 0x07, 0), 0);
  assert.equal(heard.length, 1);
  assert.throws(() => session.receive(Uint8Array.of(0x0a, 0x7f), 0), ProtocolError);
});

test("an address may be given as people write one", () => {
  assert.equal(playUrl(" localhost:7777\n"), "ws://localhost:7777/v1/play");
  assert.equal(playUrl("ws://[::1]:7777/v1/play"), "ws://[::1]:7777/v1/play");
  assert.equal(playUrl(new URL("https://example.test/game/")), "wss://example.test/game/v1/play");
  for (const address of ["", "ftp://a", "a:port"]) assert.throws(() => playUrl(address), /is not a server's address/);
});

test("changes to the obstacles edit the list in place, and a wrong index is an error", () => {
  const rig = new Rig();
  const circle = (radius: number): Obstacle => create(ObstacleSchema, { shape: { case: "circle", value: { radius } } });
  rig.tell({ case: "obstacles", value: { obstacles: [1, 2, 3, 4].map(circle) } });
  const added = [0, 3].map((index) => ({ index, obstacle: circle(10 + index) }));
  rig.tell({ case: "obstacleChanges", value: { removed: [1, 3], added } });
  assert.deepEqual(
    rig.world.arena.obstacles.map(({ radius }) => radius),
    [10, 1, 3, 13],
  );
  assert.throws(() => {
    rig.tell({ case: "obstacleChanges", value: { removed: [4] } });
  }, ProtocolError);
});

test("open doors are kept beside the obstacles, and changes leave them alone unless they are named", () => {
  const rig = new Rig();
  const circle = (radius: number): Obstacle => create(ObstacleSchema, { shape: { case: "circle", value: { radius } } });
  const doors = (): number[] => rig.world.arena.openDoors.map(({ radius }) => radius);
  rig.tell({ case: "obstacles", value: { obstacles: [circle(1)], openDoors: [circle(2)] } });
  rig.tell({ case: "obstacleChanges", value: { removed: [0] } });
  assert.deepEqual(doors(), [2]);
  rig.tell({ case: "obstacleChanges", value: { openDoors: { added: [{ index: 0, obstacle: circle(1) }] } } });
  assert.deepEqual(doors(), [1, 2]);
});

test("teams and owners are told, and a hidden value is left out and not shown as 0", () => {
  const rig = new Rig();
  const player = { id: 8, kind: 0 };
  assert.equal(rig.world.hasTeams, false);
  const agents = [{ id: 8, team: 2, owner: 7, values: [0], hidden: 1 }];
  rig.tell({ case: "details", value: { agents, worldValues: [0], hiddenWorldValues: 1 } });
  assert.deepEqual([rig.world.teamOf(player), rig.world.ownerOf(player), rig.world.hasTeams], [2, 7, true]);
  assert.deepEqual([rig.world.valuesOf(player), rig.world.values], [[], []]);
  rig.tell({ case: "details", value: { agents: [{ id: 8, values: [40] }] } });
  assert.deepEqual([rig.world.teamOf(player), rig.world.valuesOf(player)[0]?.value, rig.world.values], [0, 40, []]);
});

test("a custom event has its data parsed, its place and its tick", () => {
  const rig = new Rig();
  for (const value of [{ name: "boom", data: '{"size":3}', at: { x: 1, y: 2 } }, { name: "bell" }]) {
    rig.tell({ case: "event", value: { tick: 90n, what: { case: "custom", value } } });
  }
  const expected: GameEvent[] = [
    { name: "boom", data: { size: 3 }, at: { x: 1, y: 2 }, tick: 90 },
    { name: "bell", data: undefined, at: undefined, tick: 90 },
  ];
  assert.deepEqual(
    rig.heard.flatMap(([name, payload]) => (name === "custom" ? [payload] : [])),
    expected,
  );
});

test("the drawn tick trails the newest snapshot by one and a half intervals and a margin", () => {
  const rig = new Rig();
  for (let frame = 1; frame <= 10; frame++) {
    rig.run(0.05);
    rig.grant(frame, rig.inputs.length, 50);
  }
  assertNear(rig.session.drawnTick(rig.nowS), 30 - 60 * 0.085, 0.01);
});

test("an action's data goes as JSON, and data that the server would refuse is never sent", () => {
  const { session, sent, nowS } = new Rig();
  const aim = { x: 0, y: 0 };
  session.act("fire", aim, nowS);
  session.act("fire", aim, nowS, { units: [1, 2] });
  session.act("fire", aim, nowS, "é".repeat(1023));
  assert.throws(() => session.act("fire", aim, nowS, "é".repeat(1024)), /may take 2048 bytes as JSON, and takes 2050/);
  assert.throws(() => session.act("fire", aim, nowS, () => 1), TypeError);
  assert.deepEqual(
    sent.flatMap(({ body }) => (body.case === "action" ? [body.value.data] : [])),
    ["", '{"units":[1,2]}', `"${"é".repeat(1023)}"`],
  );
});

test("the player faces one way while it walks another, until it is released", () => {
  const rig = new Rig();
  const headings = (): unknown[] => [rig.inputs.at(-1)?.heading, rig.session.agents(rig.nowS)[0]?.heading];
  rig.session.moveAt({ x: 0, y: 8 });
  rig.session.face(0);
  rig.run(0.1);
  assert.deepEqual(headings(), [0, 0]);
  rig.session.face(undefined);
  rig.run(0.1);
  assert.deepEqual(headings(), [undefined, Math.PI / 2]);
  assert.throws(() => rig.session.face(NaN), /a heading must be finite/);
});

for (const [speedScale, meters] of [
  [0, 0],
  [0.5, 4],
  [2, 16],
  [NaN, 8],
  [-1, 8],
] as const) {
  test(`at a speed scale of ${speedScale}, the player runs ${meters} m in a second`, () => {
    const rig = new Rig();
    rig.grant(1, 0, 50, { speedScale });
    rig.session.moveAt({ x: 1000, y: 0 });
    rig.run(1);
    assertNear(rig.session.position.x, 50 + meters, 0.02);
  });
}

test("rooting takes back the inputs that were on their way, with no correction", () => {
  const rig = new Rig();
  rig.session.moveAt({ x: 8, y: 0 });
  rig.run(0.2);
  rig.grant(1, 0, 50, { speedScale: 0 });
  rig.run(0.8);
  rig.grant(2, rig.inputs.length, 50, { speedScale: 0 });
  assertNear(rig.session.position.x, 50, 0.01);
  assert.equal(rig.session.statistics.corrections, 0);
});

test("a knock shifts the pending inputs with no correction, and inputs say how much of it they know", () => {
  const rig = new Rig();
  rig.run(0.1);
  assert.deepEqual(rig.inputs.at(-1)?.pushed, create(Vec2Schema));
  rig.grant(1, 2, 53, { speedScale: 1, pushed: { x: 3, y: 0 } });
  assertNear(rig.session.position.x, 50);
  rig.run(0.8);
  assert.deepEqual([rig.inputs.at(-1)?.position?.x, rig.inputs.at(-1)?.pushed?.x], [53, 3]);
  assert.equal(rig.session.statistics.corrections, 0);
});

test("between snapshots a knock carries the drawn player on, up to a wall, and stays out of the inputs", () => {
  const rig = new Rig();
  rig.grant(1, 0, 50, { speedScale: 1, knock: { x: 10, y: 0 }, fadeTime: 0.5 });
  rig.run(0.5);
  assertNear(rig.session.position.x, 50 + 10 * 0.5 * (1 - 1 / Math.E));
  assert.equal(rig.inputs.at(-1)?.position?.x, 50);
  const points = [
    { x: 52, y: 0 },
    { x: 52, y: 100 },
  ];
  rig.tell({ case: "obstacles", value: { obstacles: [{ shape: { case: "wall", value: { points } } }] } });
  assertNear(rig.session.position.x, 51.5, 0.002);
});
