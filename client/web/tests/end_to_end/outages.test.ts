// The SDK in Node and the real server, with a relay between them that stalls and cuts.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { type Client, GoodbyeReason } from "../../sdk/index.js";
import type { Snapshot } from "../../sdk/generated/drover/v1/snapshot_pb.js";
import { eventually, program, run } from "../support/process.js";
import { Relay } from "../support/relay.js";
import { OPEN_FIELD, sees, Server } from "../support/server.js";

/** Waits for a second's worth of snapshots that acknowledge new inputs, and returns the last. */
async function playsOn(client: Client): Promise<Snapshot | undefined> {
  const snapshots: Snapshot[] = [];
  const stop = client.on("snapshot", (snapshot) => {
    if (snapshot.inputSequence !== snapshots.at(-1)?.inputSequence) snapshots.push(snapshot);
  });
  await eventually(() => snapshots.length > 20 && client.state === "playing" && !client.stalled);
  stop();
  return snapshots.at(-1);
}

test("a stall, lost Welcomes, a dead link and a reload all leave the same player, with one body", async (t) => {
  const server = await Server.start(t, OPEN_FIELD, "--max-clients", "1");
  const relay = await Relay.start(t, server);
  let client = server.connect({}, relay.address);
  const isFirstPlayer = async (): Promise<void> => {
    await playsOn(client);
    assert.deepEqual([client.world?.playerId, await server.status("agents")], [1, 1]);
  };
  await isFirstPlayer();

  relay.stall();
  await sleep(11_000);
  assert.ok(client.stalled);
  relay.release();
  await isFirstPlayer();

  relay.welcomesToLose = 3;
  relay.cut();
  await eventually(() => relay.welcomesToLose === 0);
  await isFirstPlayer();

  relay.abandon();
  await eventually(() => client.stalled);
  await isFirstPlayer();

  client.suspend();
  client = server.connect({ name: "Ada", resumeSecret: client.resumeSecret });
  await isFirstPlayer();
  assert.equal(client.world?.names.get(1), "Ada");
});

test("a device that returns after another has joined is told so, and the other plays on", async (t) => {
  const secret = ["--token-secret", randomUUID()];
  const server = await Server.start(t, OPEN_FIELD, ...secret);
  const token = (await run(t, program("drover-server"), ["token", "--subject", "ada", ...secret])).trim();
  const relay = await Relay.start(t, server);
  const phone = server.connect({ token }, relay.address);
  await phone.ready();
  relay.abandon();
  relay.stall();
  const laptop = server.connect({ token });
  const { playerId } = await laptop.ready();
  relay.release();
  await eventually(() => phone.state === "closed");
  assert.equal(phone.problem?.reason, GoodbyeReason.REPLACED);
  await playsOn(laptop);
  assert.equal(laptop.world?.playerId, playerId);
});

test("a teleport with inputs in flight lands exactly", async (t) => {
  const adminToken = randomUUID();
  const server = await Server.start(t, OPEN_FIELD, "--admin-token", adminToken);
  const relay = await Relay.start(t, server);
  const client = server.connect({}, relay.address);
  const admin = server.connect({ adminToken, spectator: true });
  const { playerId: agent } = await client.ready();
  await admin.ready();
  client.moveTo({ x: 90, y: 50 });
  relay.stall();
  await sleep(1200);
  await admin.command({ what: { case: "teleport", value: { agent, to: { x: 20, y: 20 } } } });
  relay.release();
  await sees(client, "player", ({ x }) => x < 40);
  const { x, y } = (await playsOn(client))?.playerPosition ?? {};
  assert.deepEqual({ x, y }, { x: 20, y: 20 });
});
