// Darkens the ground that the person's team does not see.

import type { Agent, World } from "../sdk/index.js";
import type { Camera } from "./camera.js";
import { sharesSight } from "./teams.js";

const FOG = "#05070ba6";
/** CSS pixels along a side of one pixel of the mask. A coarse mask is quick to fill, and has a soft edge. */
const MASK_PIXEL = 4;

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
    // Agents that stand this close together see nearly the same, so one disc serves a packed crowd.
    const cellSize = radius / 16;
    const clearedCells = new Set<string>();
    for (const agent of agents) {
      const onScreen = camera.toScreen(agent);
      const [x, y] = [onScreen.x / MASK_PIXEL, onScreen.y / MASK_PIXEL];
      if (x < -radius || y < -radius || x > mask.width + radius || y > mask.height + radius) continue;
      if (!sharesSight(world, agent)) continue;
      const cell = `${Math.floor(x / cellSize)} ${Math.floor(y / cellSize)}`;
      if (clearedCells.has(cell)) continue;
      clearedCells.add(cell);
      context.beginPath();
      context.arc(x, y, radius, 0, 2 * Math.PI);
      context.fill();
    }
  }
}
