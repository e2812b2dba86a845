// The page at GET /: it plays on the server that served it.

import { type Agent, Client, type World } from "../sdk/index.js";
import { Camera } from "./camera.js";
import { byId, cssColor } from "./dom.js";
import { Effects } from "./effects.js";
import { Hud } from "./hud.js";
import { type Identity, Lobby } from "./lobby.js";
import { PlayerController } from "./player_controller.js";
import { Scene } from "./scene.js";

const HUD_INTERVAL_MS = 100;
const MAX_FRAME_MS = 100;

const canvas = byId("world", HTMLCanvasElement);
const camera = new Camera();
const effects = new Effects();
const scene = new Scene(canvas, camera, effects);
const controller = new PlayerController(canvas, camera, effects);
const hud = new Hud(controller);
const lobby = new Lobby(join);
let drawnMs = 0;
let refreshedMs = 0;

function join(identity: Identity): void {
  controller.client?.close();
  const client = new Client(new URL(".", location.href), identity);
  controller.client = client;
  const ripple = (agent: Pick<Agent, "kind" | "x" | "y">): void => {
    const kind = client.world?.kinds[agent.kind];
    if (kind) effects.ripple(agent, kind.radius, cssColor(kind.color));
  };
  client.on("state", () => lobby.report(client));
  client.on("message", (text) => hud.say(text));
  client.on("contact", ({ kind }) => ripple({ ...camera.center, kind }));
  client.on("removed", ({ agent, died }) => {
    if (died) ripple(agent);
  });
  client.on("welcome", ({ world, resumed }) => {
    if (!resumed) camera.fit(world);
    camera.center = client.position ?? camera.center;
    hud.welcome(world);
  });
  lobby.report(client);
}

function byKind(world: World, agents: readonly Agent[]): Agent[][] {
  const crowd = world.kinds.map((): Agent[] => []);
  for (const agent of agents) crowd[agent.kind]?.push(agent);
  return crowd;
}

function frame(nowMs: number): void {
  requestAnimationFrame(frame);
  const { client, controls } = controller;
  if (!client) return;
  const agents = client.agents();
  const { world } = client;
  const crowd = world ? byKind(world, agents) : [];
  controller.update(agents, Math.min(nowMs - drawnMs, MAX_FRAME_MS) / 1000);
  drawnMs = nowMs;
  if (world) scene.draw(world, crowd);
  if (world?.playerId && controls.stick) scene.drawStick(controls.stick);
  if (nowMs - refreshedMs < HUD_INTERVAL_MS) return;
  refreshedMs = nowMs;
  hud.refresh(client, crowd);
}

// Without a Leave, the server would keep the player standing there in case it came back.
addEventListener("pagehide", () => controller.client?.close());
addEventListener("pageshow", ({ persisted }) => {
  if (persisted) lobby.enter();
});
addEventListener("hashchange", () => location.reload()); // a new token
lobby.enter();
requestAnimationFrame(frame);
