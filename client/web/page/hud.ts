// The panels over the world: the connection, values, who is about, messages and actions.

import type { Agent, Client, Statistics, Value, World } from "../sdk/index.js";
import { byId, cssColor, make, setText } from "./dom.js";
import type { PlayerController } from "./player_controller.js";
import { shareOf } from "./scene.js";

const MESSAGE_MS = 7000;
/** A shorter cooldown is not shown, since the action's button would only flicker. */
const MIN_COOLDOWN_SHOWN_MS = 250;
const MAX_MESSAGES = 4;
const MAX_PLAYERS_LISTED = 8;

const panel = (id: string): HTMLElement => byId(id, HTMLElement);
const numbers = new Intl.NumberFormat(undefined, { maximumFractionDigits: 1 });

export class Hud {
  private metered: { of: Readonly<Statistics>; bytes: number; atMs: number } | undefined;
  private kilobytesPerS = 0;

  constructor(private readonly controller: PlayerController) {
    byId("legend", HTMLDetailsElement).open = matchMedia("(min-width: 700px) and (min-height: 500px)").matches;
  }

  /** Lays out what a new world offers. */
  welcome(world: World): void {
    const actions = world.playerId === 0 ? [] : world.actions;
    const buttons = actions.map(({ name }, index) => {
      const button = make("button", name);
      if (index < 9) button.prepend(make("kbd", String(index + 1)));
      // The action has its own key, and a focused button would take Space for itself.
      button.tabIndex = -1;
      button.addEventListener("mousedown", (event) => event.preventDefault());
      this.controller.controls.bind(button, index);
      return button;
    });
    panel("actions").replaceChildren(...buttons);
    panel("legend").hidden = false;
    setText(panel("hint"), hintFor(world));
  }

  say(text: string): void {
    const messages = panel("messages");
    const line = messages.appendChild(make("p", text));
    line.dir = "auto";
    if (messages.childElementCount > MAX_MESSAGES) messages.firstElementChild?.remove();
    setTimeout(() => line.remove(), MESSAGE_MS);
  }

  refresh(client: Client, crowd: readonly (readonly Agent[])[]): void {
    const { world, statistics } = client;
    setText(panel("state"), stateOf(client));
    setText(panel("traffic"), client.state === "playing" && statistics ? this.traffic(statistics) : "");
    panel("hint").classList.toggle("learnt", this.controller.hasMoved);
    for (const [action, button] of [...panel("actions").children].entries()) {
      button.classList.toggle("resting", this.controller.cooldownMs(action) > MIN_COOLDOWN_SHOWN_MS);
    }
    if (!world) return;
    showValues(world, statistics?.catches ?? 0);
    showCrowd(world, crowd);
    showPlayers(world);
  }

  private traffic(statistics: Readonly<Statistics>): string {
    const now = { of: statistics, bytes: statistics.bytesIn, atMs: performance.now() };
    if (this.metered?.of !== statistics) this.metered = now;
    if (now.atMs - this.metered.atMs >= 1000) {
      this.kilobytesPerS = (now.bytes - this.metered.bytes) / (now.atMs - this.metered.atMs);
      this.metered = now;
    }
    return `${Math.ceil(1000 * statistics.roundTripS)} ms · ${this.kilobytesPerS.toFixed(1)} kB/s`;
  }
}

function stateOf({ state, world }: Client): string {
  if (state !== "playing" || !world) return state === "closed" ? "Offline" : "Connecting";
  const { paused, timeScale, recordingSeconds, playedSeconds } = world.pace;
  if (paused) return "Paused";
  const speed = timeScale === 1 ? "" : ` at ${Number(timeScale.toPrecision(3))}×`;
  if (recordingSeconds > 0) return `Replay${speed}, ${Math.floor(playedSeconds)} of ${Math.floor(recordingSeconds)} s`;
  return (world.playerId === 0 ? "Watching" : "Playing") + speed;
}

function hintFor({ playerId, actions: [first, second] }: World): string {
  const touch = matchMedia("(pointer: coarse)").matches;
  const zoom = touch ? "Pinch to zoom" : "Scroll to zoom";
  if (playerId === 0) return `Drag to look around · ${zoom}`;
  if (touch) return `Drag to move · ${first ? `Tap: ${first.name}` : zoom}`;
  if (!first) return `WASD, arrows or click to move · ${zoom}`;
  return `WASD or arrows to move · Click: ${first.name} · ${second ? `Right click: ${second.name}` : zoom}`;
}

function row(name: string, value: string): HTMLElement {
  const element = make("div");
  element.append(make("dt", name), make("dd", value));
  return element;
}

function valueRow(value: Value): HTMLElement {
  const element = row(value.name, numbers.format(value.value));
  const share = shareOf(value);
  if (share === undefined) return element;
  element.className = "gauge";
  element.style.setProperty("--share", `${100 * share}%`);
  return element;
}

function showValues(world: World, catches: number): void {
  const own = { id: world.playerId, kind: 0 };
  const state = world.stateOf(own);
  const rows = [...world.valuesOf(own), ...world.values].map(valueRow);
  // In a game that declares no values, the only score is how often the player is caught.
  if (world.playerId !== 0 && rows.length === 0) rows.push(row("caught", numbers.format(catches)));
  if (state !== undefined) rows.push(row("state", state));
  panel("values").replaceChildren(...rows);
}

function showCrowd(world: World, crowd: readonly (readonly Agent[])[]): void {
  const rows = crowd.flatMap((agents, kind) => {
    const { name, color } = world.kindOf({ kind });
    const element = row(name, numbers.format(agents.length));
    element.style.setProperty("--color", cssColor(color));
    return agents.length > 0 ? [element] : [];
  });
  panel("kinds").replaceChildren(...rows);
  setText(panel("in-view"), `${numbers.format(crowd.reduce((sum, agents) => sum + agents.length, 0))} in view`);
}

function showPlayers({ names }: World): void {
  const listed = [...names].slice(0, MAX_PLAYERS_LISTED).map(([id, name]) => name || `player ${id}`);
  if (names.size > listed.length) listed.push(`and ${numbers.format(names.size - listed.length)} more`);
  panel("players").replaceChildren(...listed.map((name) => make("li", name)));
}
