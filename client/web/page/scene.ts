// Draws one frame on the canvas.

import type { Agent, Value, Vec2, World } from "../sdk/index.js";
import { add, clamp, scale } from "../sdk/vec2.js";
import type { Camera } from "./camera.js";
import type { Effects } from "./effects.js";
import { drawAgents, drawnRadius } from "./figures.js";
import { type Stick, STICK_RADIUS } from "./fingers.js";
import { drawGround } from "./ground.js";
import { LABEL_FONT, type NameLabels } from "./names.js";
import { MAX_RADIUS_PIXELS, SpriteBatch } from "./sprite_batch.js";

const BACKGROUND = "#10141b";
const MAX_NAMES = 100;
/** Fewer small agents than this are quick enough to draw one by one, and look better that way. */
const MIN_BATCH_AGENTS = 1000;
/** Agents smaller than this radius get no bar. */
const MIN_PIXELS_FOR_BAR = 3;

/** How full a value with both bounds is, from 0 to 1. */
export function shareOf({ value, min, max }: Value): number | undefined {
  return min !== undefined && max !== undefined && max > min ? clamp((value - min) / (max - min), 0, 1) : undefined;
}

export class Scene {
  private readonly context: CanvasRenderingContext2D;
  private readonly batch: SpriteBatch;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly camera: Camera,
    private readonly effects: Effects,
    private readonly names: NameLabels,
  ) {
    const context = canvas.getContext("2d", { alpha: false });
    if (!context) throw new Error("this browser cannot draw on a canvas");
    this.context = context;
    this.batch = new SpriteBatch(camera);
    this.fitWindow();
  }

  /** `crowd` has a list of agents for each of the world's kinds. */
  draw(world: World, crowd: readonly (readonly Agent[])[]): void {
    const { context, camera, canvas } = this;
    const density = this.fitWindow();
    const { bounds, pixelsPerMeter } = camera;
    const pixel = 1 / pixelsPerMeter;
    context.setTransform(density, 0, 0, density, 0, 0);
    context.fillStyle = BACKGROUND;
    context.fillRect(0, 0, canvas.width, canvas.height);

    this.inWorld(() => {
      drawGround(context, world.arena, bounds, pixel);
      this.shadeUnseen(world.viewRadius);
    });
    const batched = this.drawBatch(world, crowd);
    this.inWorld(() => {
      // Players are kind 0 and go last, so that no crowd hides them.
      for (let kind = crowd.length - 1; kind >= 0; kind--) {
        if (!batched.has(kind)) drawAgents(context, crowd[kind] ?? [], world.kindOf({ kind }), bounds, pixel);
      }
      this.effects.draw(context, pixel);
    });
    for (const [kind, agents] of crowd.entries()) this.drawBars(world, kind, agents);
    this.drawPlayers(world, crowd[0] ?? []);
  }

  drawStick({ origin, tilt }: Stick): void {
    this.context.fillStyle = "#ffffff1c";
    this.context.fill(circle(origin, STICK_RADIUS));
    this.context.fillStyle = "#ffffff55";
    this.context.fill(circle(add(origin, scale(tilt, STICK_RADIUS)), STICK_RADIUS / 2.5));
  }

  /** Resizes the canvas, and returns its pixels to a CSS pixel. More than two would cost much and show little. */
  private fitWindow(): number {
    const { canvas } = this;
    const density = Math.min(devicePixelRatio, 2);
    const width = Math.round(canvas.clientWidth * density);
    const height = Math.round(canvas.clientHeight * density);
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    this.camera.resize(canvas.clientWidth, canvas.clientHeight);
    return density;
  }

  private inWorld(draw: () => void): void {
    const { context, camera } = this;
    context.save();
    context.scale(camera.pixelsPerMeter, camera.pixelsPerMeter);
    context.translate(-camera.bounds.min.x, -camera.bounds.min.y);
    draw();
    context.restore();
  }

  /** Draws the kinds of NPC that are small on the screen as one image, if there are many. Returns the kinds drawn. */
  private drawBatch(world: World, crowd: readonly (readonly Agent[])[]): Set<number> {
    const { pixelsPerMeter } = this.camera;
    const small = world.kinds
      .map((kind, index) => ({ kind, index, radius: drawnRadius(kind, 1 / pixelsPerMeter) * pixelsPerMeter }))
      .filter(({ index, radius }) => index > 0 && radius <= MAX_RADIUS_PIXELS);
    if (small.reduce((sum, { index }) => sum + (crowd[index]?.length ?? 0), 0) < MIN_BATCH_AGENTS) return new Set();
    this.batch.clear(this.canvas.clientWidth, this.canvas.clientHeight);
    for (const { kind, index, radius } of small) this.batch.add(crowd[index] ?? [], kind, radius);
    this.batch.draw(this.context);
    return new Set(small.map(({ index }) => index));
  }

  /** The server sends no agents from beyond the view radius, and the ground there should not look safe. */
  private shadeUnseen(viewRadius: number): void {
    const { center, radius } = this.camera;
    if (radius <= viewRadius) return;
    const unseen = circle(center, viewRadius);
    unseen.rect(center.x - radius, center.y - radius, 2 * radius, 2 * radius);
    this.context.fillStyle = `${BACKGROUND}99`;
    this.context.fill(unseen, "evenodd");
  }

  /** Draws a bar under each agent for its first value that has both bounds, unless that value is full. */
  private drawBars(world: World, kind: number, agents: readonly Agent[]): void {
    const { context, camera } = this;
    const { radius: meters, values } = world.kindOf({ kind });
    const index = values.findIndex(({ min, max }) => min !== undefined && max !== undefined);
    const radius = meters * camera.pixelsPerMeter;
    if (index < 0 || radius < MIN_PIXELS_FOR_BAR) return;
    for (const agent of agents) {
      const value = world.valuesOf(agent)[index];
      const share = (value && shareOf(value)) ?? 1;
      if (share === 1) continue;
      const { x, y } = camera.toScreen(agent);
      context.fillStyle = "#0009";
      context.fillRect(x - 1.5 * radius, y + 2 * radius + 3, 3 * radius, 3);
      context.fillStyle = `hsl(${140 * share}, 60%, 58%)`;
      context.fillRect(x - 1.5 * radius, y + 2 * radius + 3, 3 * radius * share, 3);
    }
  }

  private drawPlayers(world: World, players: readonly Agent[]): void {
    const { context, camera } = this;
    const ring = 2 * drawnRadius(world.player, 1 / camera.pixelsPerMeter) * camera.pixelsPerMeter;
    context.font = LABEL_FONT;
    context.textAlign = "center";
    context.lineJoin = "round";
    const others = players.length > MAX_NAMES ? [] : players.filter(({ id }) => id !== world.playerId);
    // The person's own player goes last, so that no other name covers its name or its ring.
    for (const player of [...others, ...players.filter(({ id }) => id === world.playerId)]) {
      const own = player.id === world.playerId;
      const { x, y } = camera.toScreen(player);
      const label = this.names.labels.get(player.id);
      // The isolate marks keep the tag after a name that is written from right to left.
      const name = label ? `\u2068${label.short}\u2069 ${label.tag}`.trimEnd() : "";
      context.lineWidth = 3;
      context.strokeStyle = BACKGROUND;
      context.strokeText(name, x, y - ring - 6);
      context.fillStyle = own ? "#fff" : "#c3ccdb";
      context.fillText(name, x, y - ring - 6);
      if (!own) continue;
      context.lineWidth = 1.5;
      context.strokeStyle = "#ffffffe0";
      context.stroke(circle({ x, y }, ring));
    }
  }
}

function circle({ x, y }: Vec2, radius: number): Path2D {
  const path = new Path2D();
  path.arc(x, y, radius, 0, 2 * Math.PI);
  return path;
}
