// Teams, fog, messages and knocks, through the SDK in Node and against the real server.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { test } from "node:test";
import type { Agent, Client, GameEvent } from "../../sdk/index.js";
import { distance } from "../../sdk/vec2.js";
import { eventually } from "../support/process.js";
import { Relay } from "../support/relay.js";
import { OPEN_FIELD, sees, Server } from "../support/server.js";

const FOGGED = `world = { size = [100, 100], rules = "game.lua", fog = true }
player = { sight = 8, values = { gold = { initial = 5, visible = "owner" }, level = 3 } }
kinds.scout.sight = 6
kinds.spy.radius = 0.5
spawns = [{ kind = "spy", team = 3, at = [92, 90] }, { kind = "spy", team = 3, at = [70, 50] }]
`;
const TEAMS = `function on_join(player)
  local team = #drover.players()
  drover.set_team { agent = player, team = team }
  if team == 1 then drover.spawn { kind = "scout", at = { 90, 90 }, team = 1, owner = player } end
end`;

const MESSAGES = `world = { size = [100, 100], rules = "game.lua" }\nactions.echo.rate = 5`;
const ECHO = `function on_action(player, _, aim, data)
  for i = 1, 50 do drover.send { name = "echo", player = player, at = aim, data = { i = i, said = data } } end
end

function on_call(name, data)
  if name ~= "double" then error("no such call") end
  drover.emit("doubled", data)
  return { n = 2 * data.n }
end`;

function eventsOf(client: Client): GameEvent[] {
  const events: GameEvent[] = [];
  client.on("custom", (event) => events.push(event));
  return events;
}

test("under fog a player is sent its far-off unit, what that unit sees, and nobody else's gold", async (t) => {
  const server = await Server.startGame(t, FOGGED, TEAMS);
  const blue = server.connect();
  const world = await blue.ready();
  const scout = await sees(blue, "scout", (agent) => world.ownerOf(agent) === world.playerId);
  await sees(blue, "spy", (spy) => spy.x > 90 && world.teamOf(spy) === 3);
  assert.deepEqual([world.fog, world.teamOf(scout), world.kindOf(scout).sight, world.player.sight], [true, 1, 6, 8]);

  const red = server.connect();
  const enemy = await sees(blue, "player", (player) => world.teamOf(player) === 2);
  const namesOf = (agent: Pick<Agent, "id" | "kind">): string[] => world.valuesOf(agent).map(({ name }) => name);
  assert.deepEqual(namesOf(enemy), ["level"]);
  assert.deepEqual(namesOf({ id: world.playerId, kind: 0 }), ["gold", "level"]);
  assert.equal(blue.agents().length, 4);
  await eventually(() => red.agents().length === 2);
});

test("an action's data comes back in events, in order, at a tick that is then drawn", async (t) => {
  const client = (await Server.startGame(t, MESSAGES, ECHO)).connect();
  const events = eventsOf(client);
  await client.ready();
  const said = { text: "é\n", list: [1, 2.5, true] };
  client.act("echo", { x: 3, y: 4 }, said);
  const { tick } = await eventually(() => events[49]);
  assert.deepEqual(
    events,
    Array.from({ length: 50 }, (_, i) => ({ name: "echo", data: { i: i + 1, said }, at: { x: 3, y: 4 }, tick })),
  );
  await eventually(() => client.drawnTick > tick);
});

test("a backend calls the script and hears what it emits, also after a reconnection", async (t) => {
  const adminToken = randomUUID();
  const server = await Server.startGame(t, MESSAGES, ECHO, "--admin-token", adminToken);
  const relay = await Relay.start(t, server);
  const backend = server.connect({ adminToken, spectator: true }, relay.address);
  const events = eventsOf(backend);
  const first = await backend.ready();
  await backend.subscribe();
  assert.deepEqual(await backend.call("double", { n: 1 }), { n: 2 });
  await assert.rejects(backend.call("halve"), /no such call/);
  await eventually(() => events.length === 1);

  relay.cut();
  await eventually(() => backend.world !== first);
  await backend.call("double", { n: 5 });
  await eventually(() => events.length === 2);
  assert.deepEqual(
    events.map(({ name, data }) => [name, data]),
    [
      ["doubled", { n: 1 }],
      ["doubled", { n: 5 }],
    ],
  );
});

test("others see a player face one way while it walks another", async (t) => {
  const server = await Server.start(t, OPEN_FIELD);
  const player = server.connect();
  await player.ready();
  player.moveAt({ x: 1, y: 0 });
  player.face(Math.PI / 2);
  const watcher = server.connect({ spectator: true });
  await sees(watcher, "player", ({ vx, heading }) => vx > 0 && Math.abs(heading - Math.PI / 2) < 0.05);
  player.face(undefined);
  await sees(watcher, "player", ({ vx, heading }) => vx > 0 && Math.abs(heading) < 0.05);
});

test("a knock carries a player its whole way, a wall stops the next, and rooting holds the player", async (t) => {
  const adminToken = randomUUID();
  const scenario = `${OPEN_FIELD}player = { mass = 1, fade_time = 0.25 }\nobstacles = [{ wall = [[60, 0], [60, 100]] }]`;
  const server = await Server.start(t, scenario, "--admin-token", adminToken);
  const player = server.connect({ adminToken });
  const watcher = server.connect({ spectator: true });
  const { playerId: agent, player: kind } = await player.ready();
  const bothSee = async (x: number): Promise<void> => {
    for (const client of [player, watcher]) await sees(client, "player", (at) => distance(at, { x, y: 50 }) < 0.06);
  };
  await player.command({ what: { case: "impulse", value: { agent, impulse: { x: 16, y: 0 } } } });
  await bothSee(54);
  assert.equal(player.statistics?.corrections, 0);
  await player.command({ what: { case: "impulse", value: { agent, impulse: { x: 40, y: 0 } } } });
  await bothSee(60 - kind.radius);

  await player.command({ what: { case: "setSpeed", value: { agent, scale: 0 } } });
  await eventually(() => player.speedScale === 0);
  player.moveTo({ x: 40, y: 50 });
  const rootedAt = player.drawnTick;
  await eventually(() => player.drawnTick > rootedAt + 30);
  await bothSee(60 - kind.radius);
  await player.command({ what: { case: "setSpeed", value: { agent, scale: 3 } } });
  await sees(watcher, "player", ({ vx }) => vx < -2 * kind.maxSpeed);
  await bothSee(40);
});
