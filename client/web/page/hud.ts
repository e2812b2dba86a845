// The panels over the world: the connection, values, who is about, messages and actions.

import type { ActionInfo, Agent, Client, Pace, Statistics, Value, World } from "../sdk/index.js";
import { needsPrompt } from "./action_bindings.js";
import { shareOf } from "./bars.js";
import { byId, cssColor, make, setText } from "./dom.js";
import { hintFor, isScoredByCatches } from "./hint.js";
import { legendOf } from "./legend.js";
import { Messages } from "./messages.js";
import type { NameLabels } from "./names.js";
import type { PlayerController } from "./player_controller.js";
import { PlayerList } from "./player_list.js";

/** A shorter cooldown is not shown, since the action's button would only flicker. */
const MIN_COOLDOWN_SHOWN_MS = 250;

const panel = (id: string): HTMLElement => byId(id, HTMLElement);
const numbers = new Intl.NumberFormat(undefined, { maximumFractionDigits: 1 });

export class Hud {
  readonly messages = new Messages();

  private readonly players = new PlayerList();
  private metered: { of: Readonly<Statistics>; bytes: number; atMs: number } | undefined;
  private kilobytesPerS = 0;

  constructor(
    private readonly controller: PlayerController,
    private readonly names: NameLabels,
  ) {
    byId("legend", HTMLDetailsElement).open = matchMedia("(min-width: 700px) and (min-height: 500px)").matches;
    // A click must not give a panel the focus, since a focused button takes Space for itself.
    panel("hud").addEventListener("mousedown", (event) => {
      if (!(event.target instanceof HTMLInputElement)) event.preventDefault();
    });
    panel("watch-again").addEventListener("click", () => controller.client?.watchAgain());
  }

  /** Lays out what a new world offers. */
  welcome(world: World): void {
    const actions = world.playerId === 0 ? [] : world.actions;
    panel("actions").replaceChildren(...actions.map((action, index) => this.buttonFor(action, index)));
    panel("legend").hidden = false;
  }

  refresh(client: Client, crowd: readonly (readonly Agent[])[], catches: number): void {
    const { world, statistics } = client;
    setText(panel("state"), stateOf(client));
    setText(
      panel("traffic"),
      client.state === "playing" && !client.stalled && statistics ? this.traffic(statistics) : "",
    );
    for (const [action, button] of [...panel("actions").children].entries()) {
      button.classList.toggle("resting", this.controller.cooldownMs(action) > MIN_COOLDOWN_SHOWN_MS);
    }
    panel("recording").hidden = client.state !== "playing" || !world || !hasEnded(world.pace);
    this.messages.trim();
    if (!world) return;
    this.showHint(world);
    showValues(world, catches);
    showCrowd(world, crowd);
    this.players.show(this.names.labels, world.playerId);
  }

  private buttonFor(action: ActionInfo, index: number): HTMLButtonElement {
    const button = make("button", action.name);
    const key = action.key || (index < 9 ? String(index + 1) : "");
    if (key) button.prepend(make("kbd", key));
    button.tabIndex = -1; // the action has its own key
    // A prompt opens on a click and not on a press, since only then will a phone show its keyboard.
    if (needsPrompt(action)) button.addEventListener("click", () => this.controller.trigger(index));
    else this.controller.controls.bind(button, index);
    return button;
  }

  /** The hint fades once the person has moved, and comes back whenever it has something else to say. */
  private showHint(world: World): void {
    const hint = panel("hint");
    const text = hintFor(world, this.controller.controls.touch);
    if (text !== hint.textContent) this.controller.hasMoved = false;
    setText(hint, text);
    hint.classList.toggle("learnt", this.controller.hasMoved);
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

function hasEnded({ paused, recordingSeconds, playedSeconds }: Pace): boolean {
  return paused && recordingSeconds > 0 && playedSeconds >= recordingSeconds;
}

function stateOf({ state, stalled, world }: Client): string {
  if (state !== "playing" || !world) return state === "closed" ? "Offline" : "Connecting";
  if (stalled) return "No answer";
  if (hasEnded(world.pace)) return "Replay ended";
  const { paused, timeScale, recordingSeconds, playedSeconds } = world.pace;
  const speed = timeScale === 1 ? "" : ` at ${Number(timeScale.toPrecision(3))}×`;
  const progress = `${Math.floor(playedSeconds)} of ${Math.floor(recordingSeconds)} s`;
  if (recordingSeconds > 0) return `Replay${paused ? " paused" : speed}, ${progress}`;
  if (paused) return "Paused";
  return (world.playerId === 0 ? "Watching" : "Playing") + speed;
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
  if (isScoredByCatches(world)) rows.push(row("caught", numbers.format(catches)));
  if (state !== undefined) rows.push(row("state", state));
  panel("values").replaceChildren(...rows);
}

function showCrowd(world: World, crowd: readonly (readonly Agent[])[]): void {
  const rows = legendOf(world, crowd).map(({ name, count, color }) => {
    const element = row(name, numbers.format(count));
    element.style.setProperty("--color", color === undefined ? "transparent" : cssColor(color));
    return element;
  });
  panel("kinds").replaceChildren(...rows);
  setText(panel("in-view"), `${numbers.format(crowd.reduce((sum, agents) => sum + agents.length, 0))} in view`);
}
