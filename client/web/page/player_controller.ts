// Turns the person's gestures into the player's moves and actions, or for a spectator, into moves of the camera.

import type { Agent, Client, Vec2, World } from "../sdk/index.js";
import { add, clamp, distance, length, scale, ZERO } from "../sdk/vec2.js";
import type { Camera } from "./camera.js";
import { Controls, type Gestures } from "./controls.js";
import type { Effects } from "./effects.js";

const PAN_PIXELS_PER_S = 700;

export class PlayerController implements Gestures {
  readonly controls: Controls;
  client: Client | undefined;
  /** Whether the person has found out how to move. */
  hasMoved = false;

  private steering = false;
  private agents: readonly Agent[] = [];
  /** For each action, when it may next be done. */
  private readonly readyMs: number[] = [];

  constructor(
    canvas: HTMLCanvasElement,
    private readonly camera: Camera,
    private readonly effects: Effects,
  ) {
    this.controls = new Controls(canvas, this);
    // Frames stop in a hidden tab, and the player must not run on unwatched.
    document.addEventListener("visibilitychange", () => this.client?.moveAt(ZERO));
  }

  /** Call this once a frame, with the agents that are about to be drawn. */
  update(agents: readonly Agent[], seconds: number): void {
    const { client, controls, camera } = this;
    if (!client?.world) return;
    this.agents = agents;
    if (client.world.playerId === 0) {
      this.drag(scale(controls.direction, -PAN_PIXELS_PER_S * seconds));
      client.lookAt(camera.center, camera.radius);
      return;
    }
    camera.center = agents.find(({ id }) => id === client.world?.playerId) ?? camera.center;
    this.steer(client, client.world);
    for (const action of controls.held) this.trigger(action);
    for (const button of controls.buttons) if (controls.mouse) this.click(controls.mouse, button);
  }

  /** How long it is until an action may be done again. */
  cooldownMs(action: number): number {
    return Math.max((this.readyMs[action] ?? 0) - performance.now(), 0);
  }

  zoom(factor: number): void {
    this.camera.zoom(factor);
  }

  drag(by: Vec2): void {
    const world = this.client?.world;
    if (world?.playerId !== 0) return;
    const { x, y } = add(this.camera.center, scale(by, -1 / this.camera.pixelsPerMeter));
    this.camera.center = { x: clamp(x, 0, world.arena.size.x), y: clamp(y, 0, world.arena.size.y) };
    this.hasMoved ||= length(by) > 0;
  }

  /**
   * Each mouse button does the action of the same number. If there is no such action, the player runs to the pointer.
   */
  click(at: Vec2, button: number): void {
    if (this.client?.world?.actions[button]) {
      this.act(button, this.camera.toWorld(at));
    } else if (!this.steering) {
      this.client?.moveTo(this.camera.toWorld(at));
      this.hasMoved = true;
    }
  }

  tap(at: Vec2): void {
    this.click(at, 0);
  }

  trigger(action: number): void {
    const { mouse } = this.controls;
    this.act(action, mouse ? this.camera.toWorld(mouse) : this.nearestNpc());
  }

  private steer(client: Client, world: World): void {
    const { direction: keys, stick } = this.controls;
    const direction = stick?.tilt ?? keys;
    const steering = length(direction) > 0;
    // With nothing pressed, stop the player only once, so that a run to a clicked place goes on.
    if (steering || this.steering) client.moveAt(scale(direction, world.player.maxSpeed));
    this.steering = steering;
    this.hasMoved ||= steering;
  }

  private act(index: number, aim: Vec2): void {
    const { client } = this;
    const action = client?.state === "playing" && client.world?.playerId ? client.world.actions[index] : undefined;
    if (!action || this.cooldownMs(index) > 0) return;
    this.readyMs[index] = performance.now() + 1000 / action.rate;
    client?.act(action.name, aim);
    this.effects.streak(this.camera.center, aim);
  }

  private nearestNpc(): Vec2 {
    const here = this.camera.center;
    let nearest: Vec2 | undefined;
    for (const agent of this.agents) {
      if (agent.kind !== 0 && (!nearest || distance(agent, here) < distance(nearest, here))) nearest = agent;
    }
    return nearest ?? add(here, { x: 1, y: 0 });
  }
}
