// Darkens the ground that the person's team does not see.

import type { Agent, World } from "../sdk/index.js";
import { scale } from "../sdk/vec2.js";
import type { Camera } from "./camera.js";
import { sharesSight } from "./teams.js";

const FOG = "#05070ba6";
/** CSS pixels along a side of one pixel of the mask. A coarse mask is quick to fill, and has a soft edge. */
const MASK_PIXEL = 4;
const NEIGHBORS = [-1, 0, 1].flatMap((across) => [-1, 0, 1].map((down) => [across, down] as const));

const keyOf = (column: number, row: number): number => row * 2 ** 16 + column;

export class Fog {
  private readonly mask = document.createElement("canvas");

  constructor(private readonly camera: Camera) {}

  /** In CSS pixels. `crowd` has a list of agents for each of the world's kinds. */
  draw(context: CanvasRenderingContext2D, world: World, crowd: readonly (readonly Agent[])[]): void {
    const { mask } = this;
    const width = Math.ceil(context.canvas.clientWidth / MASK_PIXEL);
    const height = Math.ceil(context.canvas.clientHeight / MASK_PIXEL);
    if (mask.width !== width || mask.height !== height) Object.assign(mask, { width, height });
    const maskContext = mask.getContext("2d");
    if (!maskContext || width === 0 || height === 0) return;
    maskContext.globalCompositeOperation = "copy";
    maskContext.fillStyle = FOG;
    maskContext.fillRect(0, 0, width, height);
    maskContext.globalCompositeOperation = "destination-out";
    maskContext.fillStyle = "#000";
    for (const [kind, agents] of crowd.entries()) this.clearSight(maskContext, world, kind, agents);
    context.drawImage(mask, 0, 0, width * MASK_PIXEL, height * MASK_PIXEL);
  }

  private clearSight(context: CanvasRenderingContext2D, world: World, kind: number, agents: readonly Agent[]): void {
    const { camera, mask } = this;
    const radius = (world.kindOf({ kind }).sight * camera.pixelsPerMeter) / MASK_PIXEL;
    if (radius === 0) return;
    const eyes = agents
      .filter((agent) => sharesSight(world, agent))
      .map((agent) => scale(camera.toScreen(agent), 1 / MASK_PIXEL))
      .filter(({ x, y }) => x > -radius && y > -radius && x < mask.width + radius && y < mask.height + radius);
    // A disc for each of thousands of agents would be slow. A cell this small is all in sight of any agent within it, and
    // if the cells round it have agents too, those see whatever its own agents see beyond it.
    const side = radius / 2;
    const occupied = new Set(eyes.map(({ x, y }) => keyOf(Math.floor(x / side), Math.floor(y / side))));
    const filled = new Set<number>();
    for (const { x, y } of eyes) {
      const [column, row] = [Math.floor(x / side), Math.floor(y / side)];
      if (filled.has(keyOf(column, row))) continue;
      if (NEIGHBORS.every(([across, down]) => occupied.has(keyOf(column + across, row + down)))) {
        filled.add(keyOf(column, row));
        context.fillRect(Math.floor(column * side), Math.floor(row * side), Math.ceil(side) + 1, Math.ceil(side) + 1);
      } else {
        context.beginPath();
        context.arc(x, y, radius, 0, 2 * Math.PI);
        context.fill();
      }
    }
  }
}
