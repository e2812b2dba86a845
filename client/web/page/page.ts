// The page at GET /: it plays on the server that served it.

import type { Agent, Client, World } from "../sdk/index.js";
import { Camera } from "./camera.js";
import { Connection } from "./connection.js";
import { byId, cssColor } from "./dom.js";
import { ignoreSecondClicks } from "./double_click.js";
import { Effects } from "./effects.js";
import { Hud } from "./hud.js";
import { Lobby } from "./lobby.js";
import { NameLabels } from "./names.js";
import { PlayerController } from "./player_controller.js";
import { savePlayer, takeSavedPlayer } from "./saved_player.js";
import { Scene } from "./scene.js";

const HUD_INTERVAL_MS = 100;
const MAX_FRAME_MS = 100;

const canvas = byId("world", HTMLCanvasElement);
const connection = new Connection(new URL(".", location.href), takeSavedPlayer());
const camera = new Camera();
const effects = new Effects();
const names = new NameLabels();
const scene = new Scene(canvas, camera, effects, names);
const controller = new PlayerController(canvas, camera, effects);
const hud = new Hud(controller, names);
const lobby = new Lobby(connection);
let drawnMs = 0;
let refreshedMs = 0;

function listenTo(client: Client): void {
  const ripple = (agent: Pick<Agent, "kind" | "x" | "y">): void => {
    const kind = client.world?.kinds[agent.kind];
    if (kind) effects.ripple(agent, kind.radius, cssColor(kind.color));
  };
  client.on("message", (text) => hud.messages.add(text));
  client.on("contact", ({ kind }) => ripple({ ...camera.center, kind }));
  client.on("removed", ({ agent, died }) => {
    if (died) ripple(agent);
  });
  client.on("welcome", ({ world }) => {
    camera.enter(world, client.position ?? camera.center);
    hud.welcome(world);
  });
}

function byKind(world: World, agents: readonly Agent[]): Agent[][] {
  const crowd = world.kinds.map((): Agent[] => []);
  for (const agent of agents) crowd[agent.kind]?.push(agent);
  return crowd;
}

function frame(nowMs: number): void {
  requestAnimationFrame(frame);
  const { client } = connection;
  if (!client) return;
  const agents = client.agents();
  const { world } = client;
  const crowd = world ? byKind(world, agents) : [];
  const { stick } = controller.controls.fingers;
  controller.update(agents, Math.min(nowMs - drawnMs, MAX_FRAME_MS) / 1000);
  drawnMs = nowMs;
  if (world) scene.draw(world, crowd);
  if (world?.playerId && stick) scene.drawStick(stick);
  if (nowMs - refreshedMs < HUD_INTERVAL_MS) return;
  refreshedMs = nowMs;
  if (world) names.update(world.names);
  hud.refresh(client, crowd, connection.catches);
  lobby.refresh();
}

/** A phone may discard a hidden page without a `pagehide`, and load the page again when the person comes back. */
function savePlayerWhileHidden(): void {
  savePlayer(document.hidden ? connection.player : undefined);
}

connection.on("created", listenTo);
connection.on("changed", ({ client }) => {
  controller.client = client;
  savePlayerWhileHidden();
});
document.addEventListener("visibilitychange", savePlayerWhileHidden);
// A page cannot tell a reload from being closed, so it always leaves its player to be resumed.
addEventListener("pagehide", () => {
  connection.suspend();
  savePlayer(connection.player);
});
addEventListener("pageshow", ({ persisted }) => {
  if (persisted) lobby.enter();
});
ignoreSecondClicks("#world, #actions");
lobby.enter();
requestAnimationFrame(frame);
