// Turns the person's gestures into the player's moves and actions, or for a spectator, into moves of the camera.

import { boundsOf } from "../sdk/capsule.js";
import { ActionInput, type Agent, type Client, type Vec2, type World } from "../sdk/index.js";
import { add, clamp, distance, length, scale, subtract, ZERO } from "../sdk/vec2.js";
import { needsPrompt, type PointerActions, pointerActionsOf } from "./action_bindings.js";
import { ActionPrompt, type Answer } from "./action_prompt.js";
import { nearestTarget } from "./auto_aim.js";
import type { Camera } from "./camera.js";
import { Controls } from "./controls.js";
import { FINGER_BOX_MARGIN } from "./fingers.js";
import type { Ability, Gestures, Span } from "./gestures.js";
import { UnitSelection } from "./unit_selection.js";

const PAN_PIXELS_PER_S = 700;
/** How far from a unit's edge a click or a tap still picks that unit. */
const CLICK_MARGIN_PIXELS = 6;
const TAP_MARGIN_PIXELS = 14;
/** With no mouse to face, the player faces an action's aim for this long. */
const FACE_AIM_MS = 600;

export class PlayerController implements Gestures {
  readonly controls: Controls;
  readonly selection = new UnitSelection();
  client: Client | undefined;
  /** Whether the person has found out how to move. */
  hasMoved = false;

  private readonly prompt = new ActionPrompt();
  private pointerActions: PointerActions = pointerActionsOf([]);
  private steering = false;
  private agents: readonly Agent[] = [];
  private playerAt = ZERO;
  private lastAim = { at: ZERO, untilMs: 0 };
  /** For each action, when it may next be done. */
  private readonly readyMs: number[] = [];
  /** Answers to the prompt, oldest first, each waiting until its action may be done. */
  private answers: { action: number; answer: Answer }[] = [];

  constructor(
    canvas: HTMLCanvasElement,
    private readonly camera: Camera,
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

  get selects(): boolean {
    return this.pointerActions.order !== undefined;
  }

  /** Forgets what the person had begun in the world before, whose actions and ids may have been different. */
  welcome(world: World): void {
    this.pointerActions = pointerActionsOf(world.playerId === 0 ? [] : world.actions);
    this.selection.clear();
    this.prompt.close();
    this.answers = [];
  }

  /** Call this once a frame, with the agents that are about to be drawn. */
  update(agents: readonly Agent[], seconds: number): void {
    const { client, controls, camera } = this;
    if (!client?.world) return;
    const { world } = client;
    this.agents = agents;
    this.selection.update(world, agents);
    if (world.playerId === 0) {
      this.drag(scale(controls.direction, -PAN_PIXELS_PER_S * seconds));
      client.lookAt(camera.center, camera.radius);
      return;
    }
    this.playerAt = agents.find(({ id }) => id === world.playerId) ?? this.playerAt;
    camera.follow(this.playerAt);
    this.steer(client, world);
    this.face(client);
    this.sendAnswers();
    for (const action of controls.held) if (!this.prompts(action)) this.trigger(action);
    for (const button of controls.buttons) if (controls.mouse) this.click(controls.mouse, button);
    if (controls.fingers.heldAt) this.click(controls.fingers.heldAt, 0);
  }

  /** How long it is until an action may be done again. */
  cooldownMs(action: number): number {
    return Math.max((this.readyMs[action] ?? 0) - performance.now(), 0);
  }

  actionWithKey(letter: string): number | undefined {
    const index = this.client?.world?.actions.findIndex(({ key }) => key === letter) ?? -1;
    return index < 0 ? undefined : index;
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

  /** A button does its action. If it has none, the player runs to the pointer. */
  click(at: Vec2, button: number): void {
    if (this.ability === "look") return;
    const action = button === 0 ? this.pointerActions.aimed : this.pointerActions.right;
    if (action !== undefined) {
      this.act(action, () => this.camera.toWorld(at));
    } else if (!this.steering) {
      this.client?.moveTo(this.camera.toWorld(at));
      this.hasMoved = true;
    }
  }

  /** Where units are ordered, a tap on one of the player's units selects or deselects it, and any other tap orders. */
  tap(at: Vec2): void {
    const { camera, selection } = this;
    if (!this.selects) this.click(at, 0);
    else if (!selection.toggleAt(camera.toWorld(at), TAP_MARGIN_PIXELS / camera.pixelsPerMeter)) this.click(at, 1);
  }

  select({ from, to }: Span, adds: boolean): void {
    const { camera, selection } = this;
    if (!adds) selection.clear();
    if (this.controls.touch || distance(from, to) > CLICK_MARGIN_PIXELS) {
      const margin = this.controls.touch ? FINGER_BOX_MARGIN / camera.pixelsPerMeter : 0;
      selection.addWithin(boundsOf([camera.toWorld(from), camera.toWorld(to)], margin));
    } else {
      selection.toggleAt(camera.toWorld(to), CLICK_MARGIN_PIXELS / camera.pixelsPerMeter);
    }
  }

  trigger(index: number): void {
    const action = this.client?.world?.actions[index];
    if (!action || this.ability !== "act") return;
    if (needsPrompt(action)) this.prompt.toggle(action, (answer) => this.answers.push({ action: index, answer }));
    else this.act(index, (world) => this.aimFor(world, index));
  }

  private prompts(index: number): boolean {
    const action = this.client?.world?.actions[index];
    return action !== undefined && needsPrompt(action);
  }

  private steer(client: Client, world: World): void {
    const direction = this.controls.fingers.stick?.tilt ?? this.controls.direction;
    const steering = length(direction) > 0;
    // With nothing pressed, stop the player only once, so that a run to a clicked place goes on.
    if (steering || this.steering) client.moveAt(scale(direction, world.player.maxSpeed * client.speedScale));
    this.steering = steering;
    this.hasMoved ||= steering;
  }

  /** In a game with an aimed action, the player faces the mouse, or for a moment the place that it last aimed at. */
  private face(client: Client): void {
    const { camera, controls, lastAim } = this;
    const recentAim = performance.now() < lastAim.untilMs ? lastAim.at : undefined;
    const aim = controls.mouse ? camera.toWorld(controls.mouse) : recentAim;
    const way = aim && this.pointerActions.aimed !== undefined ? subtract(aim, this.playerAt) : ZERO;
    client.face(length(way) > 0 ? Math.atan2(way.y, way.x) : undefined);
  }

  private sendAnswers(): void {
    for (const { action, answer } of this.answers.splice(0)) {
      const isSent = this.act(action, (world) => this.aimFor(world, action), answer);
      if (!isSent) this.answers.push({ action, answer });
    }
  }

  /** The mouse pointer. With no mouse, an aimed action goes at the nearest target, and any other to the player. */
  private aimFor(world: World, index: number): Vec2 {
    const { camera, controls } = this;
    if (controls.mouse) return camera.toWorld(controls.mouse);
    const isAimed = world.actions[index]?.takes === ActionInput.UNSPECIFIED;
    return isAimed ? nearestTarget(world, this.agents, this.playerAt) : this.playerAt;
  }

  /**
   * Returns whether the action was sent. `findAim` is called only if the action is ready, since a held button asks in
   * every frame.
   */
  private act(index: number, findAim: (world: World) => Vec2, answer?: Answer): boolean {
    const { client } = this;
    if (client?.state !== "playing" || client.stalled || !client.world?.playerId) return false;
    const action = client.world.actions[index];
    if (!action || this.cooldownMs(index) > 0) return false;
    this.readyMs[index] = performance.now() + 1000 / action.rate;
    const aim = findAim(client.world);
    if (action.takes === ActionInput.UNSPECIFIED) this.lastAim = { at: aim, untilMs: performance.now() + FACE_AIM_MS };
    const data = action.takes === ActionInput.SELECTION ? { units: this.selection.unitsToOrder } : answer;
    client.act(action.name, aim, data);
    return true;
  }
}
