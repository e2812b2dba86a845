// The SDK in Node, against the real server.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { test } from "node:test";
import { GoodbyeReason, Session } from "../../sdk/index.js";
import type { Snapshot } from "../../sdk/generated/drover/v1/snapshot_pb.js";
import { openSocket, playUrl } from "../../sdk/socket.js";
import { distance } from "../../sdk/vec2.js";
import { eventually, program, run } from "../support/process.js";
import { Relay } from "../support/relay.js";
import { GALLERY, ONE_WOLF, OPEN_FIELD, sees, Server } from "../support/server.js";

test("a player moves, is followed and caught, and a spectator sees it by name", async (t) => {
  const server = await Server.start(t, ONE_WOLF);
  const player = server.connect({ name: "Ada" });
  const watcher = server.connect({ spectator: true });
  const { playerId } = await player.ready();
  player.moveTo({ x: 56, y: 44 });
  await sees(watcher, "player", (agent) => distance(agent, { x: 56, y: 44 }) < 0.05);
  await sees(player, "wolf", (agent) => distance(agent, { x: 56, y: 44 }) < 1);
  await eventually(() => player.statistics?.catches !== 0 && player.statistics?.roundTripS !== 0);
  assert.equal(watcher.world?.names.get(playerId), "Ada");

  watcher.lookAt({ x: 5, y: 5 }, 10);
  await eventually(() => watcher.agents().length === 0);
  player.close();
  await eventually(async () => (await server.status("agents")) === 1);
});

test("a crowd that takes many parts, and more than the budget, arrives whole", async (t) => {
  const server = await Server.start(
    t,
    `${OPEN_FIELD}player.view_radius = 100
    kinds.ant.behaviors = [{ type = "wander" }]
    spawns = [{ kind = "ant", count = 5000 }]`,
  );
  const client = server.connect({ reconnect: false });
  const snapshots: Snapshot[] = [];
  client.on("snapshot", (snapshot) => snapshots.push(snapshot));
  await eventually(() => snapshots.length > 80 && new Set(client.agents().map(({ id }) => id)).size === 5001);
  assert.ok(snapshots.some(({ lastPart, deferred }) => lastPart > 0 && deferred > 0));
  assert.equal(client.problem, undefined);
});

test("a cut connection gets the same player back, and a restarted server a new one", async (t) => {
  const server = await Server.start(t, OPEN_FIELD);
  const relay = await Relay.start(t, server);
  const client = server.connect({}, relay.address);
  const welcomes: [number, boolean][] = [];
  client.on("welcome", ({ world, resumed }) => welcomes.push([world.playerId, resumed]));
  await client.ready();
  relay.cut();
  await eventually(() => welcomes.length === 2);
  await server.process.stop();
  await eventually(() => client.state === "reconnecting");
  await server.startAgain();
  await eventually(() => welcomes.length === 3);
  assert.deepEqual(welcomes, [
    [1, false],
    [1, true],
    [1, false],
  ]);
});

test("a refusal that would only repeat is final, and a full server is tried again", async (t) => {
  const server = await Server.start(t, OPEN_FIELD, "--max-clients", "1");
  await assert.rejects(server.connect({ name: "é".repeat(33) }).ready(), /limit of 64 bytes/);
  const first = server.connect();
  await first.ready();
  const second = server.connect();
  await eventually(() => second.problem?.reason === GoodbyeReason.SERVER_FULL);
  first.close();
  await second.ready();
  await assert.rejects(second.command({ what: { case: "pause", value: {} } }), /only an admin/);
  await server.process.stop();
  await assert.rejects(server.connect({ reconnect: false }).ready(), /cannot connect to ws:/);
});

test("a token that is a function is asked for again at each connection", async (t) => {
  const secret = ["--token-secret", randomUUID()];
  const server = await Server.start(t, OPEN_FIELD, ...secret);
  await assert.rejects(server.connect().ready(), /token/);
  const token = t.mock.fn(async () => (await run(t, program("drover-server"), ["token", ...secret])).trim());
  const relay = await Relay.start(t, server);
  const client = server.connect({ token }, relay.address);
  await client.ready();
  relay.cut();
  await eventually(() => token.mock.callCount() === 2 && client.state === "playing");
});

test("actions, values, states and messages flow, and an admin's commands take effect", async (t) => {
  const adminToken = randomUUID();
  const server = await Server.start(t, GALLERY, "--admin-token", adminToken);
  const client = server.connect({ adminToken });
  const heard: string[] = [];
  client.on("message", (text) => heard.push(text));
  client.on("removed", ({ agent, died }) => heard.push(`${agent.id} ${died ? "died" : "left"}`));
  const world = await client.ready();
  const target = await sees(client, "target");
  client.act("shoot", target);
  client.act("wave", target);
  await eventually(() => world.valuesOf(target)[0]?.value === 49);
  assert.equal(world.stateOf(target), "up");
  assert.deepEqual(world.values, [{ name: "round", value: 3, min: undefined, max: undefined }]);

  await client.command({ what: { case: "despawn", value: { agent: target.id } } });
  await eventually(() => heard.length === 2);
  assert.deepEqual(heard, ["<i>hello</i>", "1 died"]);
  await client.command({ what: { case: "teleport", value: { agent: world.playerId, to: { x: 20, y: 20 } } } });
  await sees(client, "player", ({ x, y }) => x === 20 && y === 20);
  await client.command({ what: { case: "pause", value: {} } });
  await eventually(() => world.pace.paused);
  await client.command({ what: { case: "restart", value: {} } });
  await eventually(() => client.world?.epoch !== world.epoch);
  await sees(client, "target");

  const guest = server.connect();
  const { playerId: player } = await guest.ready();
  await client.command({ what: { case: "kick", value: { player, reason: "enough" } } });
  await eventually(() => guest.state === "closed");
  assert.deepEqual(guest.problem, { reason: GoodbyeReason.KICKED, detail: "enough" });
});

const CLUTTER = `player = { max_speed = 30, spawn = [10, 10] }
obstacles = [
  { circle = { center = [14, 10], radius = 2 } },
  { polygon = [[2, 2], [8, 3], [4, 5], [5, 9], [2, 8]] },
  { wall = [[4, 14], [10, 17], [16, 14]] },
]`;
for (const [name, scenario] of Object.entries({
  "among obstacles": `world = { size = [20, 20], snapshot_rate = 60 }\n${CLUTTER}`,
  "in a wrapping world": `world = { size = [20, 20], snapshot_rate = 60, edges = "wrap" }\n${CLUTTER}`,
})) {
  test(`the server grants just what is predicted ${name}`, async (t) => {
    const server = await Server.start(t, scenario);
    let session: Session | undefined;
    let steps = 0;
    let waitsUntilTick = 0;
    let slides = 0;
    // The session's clock moves only when the server has caught up, so that no stall can drain the allowance.
    const onSnapshot = (player: Session, { inputSequence, tick }: Snapshot): void => {
      if (inputSequence !== steps || tick < waitsUntilTick) return;
      const from = player.position;
      const angle = 2.4 * Math.floor(steps / 12);
      waitsUntilTick = Number(tick) + 2;
      player.moveAt({ x: 30 * Math.cos(angle), y: 30 * Math.sin(angle) });
      player.update(++steps / 30);
      if (distance(from, player.position) < 0.95) slides++;
    };
    const socket = openSocket(playUrl(server.address), {
      opened() {
        session = new Session(
          {},
          {
            send: (bytes) => socket.send(bytes),
            emit(name, payload) {
              if (session && name === "snapshot") onSnapshot(session, payload as Snapshot);
            },
          },
        );
      },
      received: (bytes) => session?.receive(bytes, steps / 30),
      closed: () => undefined,
    });
    t.after(() => socket.close());
    await eventually(() => steps > 150);
    assert.ok(slides > 10, `it met a wall in only ${slides} steps`);
    assert.equal(session?.statistics.corrections, 0);
  });
}
