// The page at GET /: it plays on the server that served it.

import type { Agent, Client, World } from "../sdk/index.js";
import { Camera } from "./camera.js";
import { Connection } from "./connection.js";
import { byId, cssColor } from "./dom.js";
import { ignoreSecondClicks } from "./double_click.js";
import { FINGER_BOX_MARGIN } from "./fingers.js";
import { Hud } from "./hud.js";
import { Lobby } from "./lobby.js";
import { NameLabels } from "./names.js";
import { PlayerController } from "./player_controller.js";
import { savePlayer, takeSavedPlayer } from "./saved_player.js";
import { Scene } from "./scene.js";
import { allegianceOf, colorOf } from "./teams.js";

const HUD_INTERVAL_MS = 100;
const MAX_FRAME_MS = 100;

const canvas = byId("world", HTMLCanvasElement);
const connection = new Connection(new URL(".", location.href), takeSavedPlayer());
const camera = new Camera();
const names = new NameLabels();
const controller = new PlayerController(canvas, camera);
const scene = new Scene(canvas, camera, controller.selection, names);
const hud = new Hud(controller, names);
const lobby = new Lobby(connection);
let drawnMs = 0;
let refreshedMs = 0;

function listenTo(client: Client): void {
  const ripple = (agent: Pick<Agent, "id" | "kind" | "x" | "y">): void => {
    const { world } = client;
    const kind = world?.kinds[agent.kind];
    if (world && kind) scene.ripples.add(agent, kind.radius, cssColor(colorOf(world, agent)));
  };
  client.on("message", (text) => hud.messages.add(text));
  client.on("contact", ({ agentId: id, kind }) => {
    const { world, position } = client;
    if (!world || !position) return;
    // A player in a team is also touched by its allies, and by its own shots before their team has arrived.
    const isCatch = world.teamOf({ id: world.playerId }) === 0 || allegianceOf(world, { id, kind }) === "enemy";
    if (isCatch) ripple({ ...position, id, kind });
  });
  client.on("custom", (event) => scene.events.add(event));
  client.on("removed", ({ agent, died }) => {
    if (died) ripple(agent);
  });
  client.on("welcome", ({ world }) => {
    camera.enter(world, client.position ?? camera.center);
    scene.events.clear();
    controller.welcome(world);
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
  const { box, touch, fingers } = controller.controls;
  controller.update(agents, Math.min(nowMs - drawnMs, MAX_FRAME_MS) / 1000);
  drawnMs = nowMs;
  if (world) scene.draw(world, crowd, client.drawnTick);
  if (world?.playerId && fingers.stick) scene.drawStick(fingers.stick);
  if (box) scene.drawBox(box, touch ? FINGER_BOX_MARGIN : 0);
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
