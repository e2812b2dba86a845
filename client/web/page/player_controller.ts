// Turns the person's gestures into the player's moves and actions, or for a spectator, into moves of the camera.

import type { Agent, Client, Vec2, World } from "../sdk/index.js";
import { add, clamp, length, scale, ZERO } from "../sdk/vec2.js";
import type { Camera } from "./camera.js";
import { Controls } from "./controls.js";
import type { Effects } from "./effects.js";
import type { Ability, Gestures } from "./gestures.js";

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

  get ability(): Ability {
    const world = this.client?.world;
    if (!world?.playerId) return "look";
    return world.actions.length > 0 ? "act" : "move";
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
    if (controls.fingers.heldAt) this.click(controls.fingers.heldAt, 0);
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
    if (this.ability === "look") return;
    if (this.client?.world?.actions[button]) {
      this.act(button, () => this.camera.toWorld(at));
    } else if (!this.steering) {
      this.client?.moveTo(this.camera.toWorld(at));
      this.hasMoved = true;
    }
  }

  trigger(action: number): void {
    const { mouse } = this.controls;
    this.act(action, (world) => (mouse ? this.camera.toWorld(mouse) : this.nearestNpc(world)));
  }

  private steer(client: Client, world: World): void {
    const direction = this.controls.fingers.stick?.tilt ?? this.controls.direction;
    const steering = length(direction) > 0;
    // With nothing pressed, stop the player only once, so that a run to a clicked place goes on.
    if (steering || this.steering) client.moveAt(scale(direction, world.player.maxSpeed));
    this.steering = steering;
    this.hasMoved ||= steering;
  }

  /** `findAim` is called only if the action is ready, since a held button asks in every frame. */
  private act(index: number, findAim: (world: World) => Vec2): void {
    const { client } = this;
    if (client?.state !== "playing" || client.stalled || !client.world?.playerId) return;
    const action = client.world.actions[index];
    if (!action || this.cooldownMs(index) > 0) return;
    this.readyMs[index] = performance.now() + 1000 / action.rate;
    const aim = findAim(client.world);
    client.act(action.name, aim);
    this.effects.streak(this.camera.center, aim);
  }

  /** The nearest NPC that no wall hides, or else the nearest of all. */
  private nearestNpc({ arena }: World): Vec2 {
    const here = this.camera.center;
    const npcs = this.agents
      .filter(({ kind }) => kind !== 0)
      .map((npc) => ({ npc, meters: length(arena.offset(here, npc)) }))
      .sort((a, b) => a.meters - b.meters);
    const nearest = npcs.find(({ npc }) => arena.hasLineOfSight(here, npc)) ?? npcs[0];
    return nearest?.npc ?? add(here, { x: 1, y: 0 });
  }
}
