// Draws one frame on the canvas.

import type { Agent, Vec2, World } from "../sdk/index.js";
import { add, scale, ZERO } from "../sdk/vec2.js";
import { drawBars } from "./bars.js";
import type { Camera } from "./camera.js";
import { cssColor } from "./dom.js";
import { DrawnEvents } from "./drawn_events.js";
import { drawAgents, drawnRadius, type Group } from "./figures.js";
import { type Stick, STICK_RADIUS } from "./fingers.js";
import { Fog } from "./fog.js";
import type { Span } from "./gestures.js";
import { drawFloor, drawWalls } from "./ground.js";
import { groupsOf } from "./groups.js";
import { LABEL_FONT, type NameLabels } from "./names.js";
import { Ripples } from "./ripples.js";
import { drawSightCones } from "./sight_cones.js";
import { MAX_RADIUS_PIXELS, SpriteBatch } from "./sprite_batch.js";
import type { UnitSelection } from "./unit_selection.js";

const BACKGROUND = "#10141b";
const MAX_NAMES = 100;
/** Fewer small agents than this are quick enough to draw one by one, and look better that way. */
const MIN_BATCH_AGENTS = 1000;
const SELECTED = "#5ad18a";
const MIN_UNIT_RING_PIXELS = 6;

export class Scene {
  readonly ripples = new Ripples();
  readonly events = new DrawnEvents();

  private readonly context: CanvasRenderingContext2D;
  private readonly fog: Fog;
  private readonly batch: SpriteBatch;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly camera: Camera,
    private readonly selection: UnitSelection,
    private readonly names: NameLabels,
  ) {
    const context = canvas.getContext("2d", { alpha: false });
    if (!context) throw new Error("this browser cannot draw on a canvas");
    this.context = context;
    this.fog = new Fog(camera);
    this.batch = new SpriteBatch(camera);
    this.fitWindow();
  }

  /** `crowd` has a list of agents for each of the world's kinds, as they are at `tick`. */
  draw(world: World, crowd: readonly (readonly Agent[])[], tick: number): void {
    const { context, camera, canvas } = this;
    const density = this.fitWindow();
    const { bounds, pixelsPerMeter } = camera;
    const pixel = 1 / pixelsPerMeter;
    context.setTransform(density, 0, 0, density, 0, 0);
    context.fillStyle = BACKGROUND;
    context.fillRect(0, 0, canvas.width, canvas.height);

    const isFogged = world.fog && world.playerId !== 0;
    this.inWorld(() => drawFloor(context, world.arena, bounds, pixel));
    // The fog lies under the walls, since every player is told the whole map.
    if (isFogged) this.onFloor(world, () => this.fog.draw(context, world, crowd));
    this.inWorld(() => {
      drawSightCones(context, world, crowd, bounds, pixel);
      drawWalls(context, world.arena, bounds, pixel);
      if (!isFogged) this.shadeUnseen(world.viewRadius);
    });
    this.drawZoneNames(world);
    const [players = [], ...npcs] = crowd.map((agents, kind) => groupsOf(world, kind, agents));
    const unbatched = this.drawBatch(npcs.flat());
    this.inWorld(() => {
      // Players go last, so that no crowd hides them.
      for (const group of [...unbatched.reverse(), ...players]) drawAgents(context, group, bounds, pixel);
      this.ripples.draw(context, pixel);
      this.events.draw(context, tick, world.tickRate, pixel);
    });
    this.drawOwnedUnits();
    for (const [kind, agents] of crowd.entries()) drawBars(context, camera, world, kind, agents);
    this.drawPlayers(world, crowd[0] ?? []);
  }

  /** The box that is being dragged round units. */
  drawBox({ from, to }: Span, margin: number): void {
    const box = new Path2D();
    const [left, top] = [Math.min(from.x, to.x) - margin, Math.min(from.y, to.y) - margin];
    box.rect(left, top, Math.abs(to.x - from.x) + 2 * margin, Math.abs(to.y - from.y) + 2 * margin);
    this.context.fillStyle = `${SELECTED}26`;
    this.context.fill(box);
    this.context.lineWidth = 1;
    this.context.strokeStyle = SELECTED;
    this.context.stroke(box);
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

  /** Draws in CSS pixels, and only within the world's edges. */
  private onFloor({ arena }: World, draw: () => void): void {
    const { context, camera } = this;
    const [min, max] = [camera.toScreen(ZERO), camera.toScreen(arena.size)];
    context.save();
    context.beginPath();
    context.rect(min.x, min.y, max.x - min.x, max.y - min.y);
    context.clip();
    draw();
    context.restore();
  }

  /** Draws the groups that are small on the screen as one image, if they have many agents. Returns the other groups. */
  private drawBatch(groups: Group[]): Group[] {
    const { pixelsPerMeter } = this.camera;
    const radiusOf = ({ kind }: Group): number => drawnRadius(kind, 1 / pixelsPerMeter) * pixelsPerMeter;
    const small = groups.filter((group) => radiusOf(group) <= MAX_RADIUS_PIXELS);
    if (small.reduce((sum, { agents }) => sum + agents.length, 0) < MIN_BATCH_AGENTS) return groups;
    this.batch.clear(this.canvas.clientWidth, this.canvas.clientHeight);
    for (const group of small) this.batch.add(group, radiusOf(group));
    this.batch.draw(this.context);
    return groups.filter((group) => radiusOf(group) > MAX_RADIUS_PIXELS);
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

  /** Writes each zone's name inside its top edge, if the name fits. */
  private drawZoneNames({ arena }: World): void {
    const { context, camera } = this;
    context.font = LABEL_FONT;
    context.textAlign = "center";
    for (const { name, color, area } of arena.zones) {
      const [min, max] = [camera.toScreen(area.bounds.min), camera.toScreen(area.bounds.max)];
      if (context.measureText(name).width > max.x - min.x) continue;
      context.fillStyle = `${cssColor(color)}c0`;
      context.fillText(name, (min.x + max.x) / 2, min.y + 18);
    }
  }

  /** Rings each unit that the player owns: thinly in white, or boldly if the unit is selected. */
  private drawOwnedUnits(): void {
    const { context, camera, selection } = this;
    for (const unit of selection.owned) {
      const radius = Math.max(1.8 * unit.radius * camera.pixelsPerMeter, MIN_UNIT_RING_PIXELS);
      context.lineWidth = selection.has(unit) ? 2.5 : 1;
      context.strokeStyle = selection.has(unit) ? SELECTED : "#ffffff99";
      context.stroke(circle(camera.toScreen(unit), radius));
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
