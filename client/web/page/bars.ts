// The bars that show agents' values.

import type { Agent, Value, World } from "../sdk/index.js";
import { clamp } from "../sdk/vec2.js";
import type { Camera } from "./camera.js";

/** Agents smaller than this radius get no bar. */
const MIN_PIXELS_FOR_BAR = 3;
/** A bar lies two radii under its agent's centre, but no further than this from a large agent's edge. */
const MAX_GAP_PIXELS = 10;

/** How full a value with both bounds is, from 0 to 1. */
export function shareOf({ value, min, max }: Value): number | undefined {
  return min !== undefined && max !== undefined && max > min ? clamp((value - min) / (max - min), 0, 1) : undefined;
}

/** How full the agent's first visible value with both bounds is. Nothing while that value is at its `initial`. */
export function barOf(world: World, agent: Pick<Agent, "id" | "kind">): number | undefined {
  const value = world.valuesOf(agent).find((each) => shareOf(each) !== undefined);
  const declared = world.kindOf(agent).values.find(({ name }) => name === value?.name);
  return value && value.value !== declared?.initial ? shareOf(value) : undefined;
}

/** In CSS pixels. `agents` are all of one kind. */
export function drawBars(
  context: CanvasRenderingContext2D,
  camera: Camera,
  world: World,
  kind: number,
  agents: readonly Agent[],
): void {
  const { radius: meters, values } = world.kindOf({ kind });
  const radius = meters * camera.pixelsPerMeter;
  if (radius < MIN_PIXELS_FOR_BAR || !values.some(({ min, max }) => min !== undefined && max !== undefined)) return;
  const drop = radius + Math.min(radius, MAX_GAP_PIXELS) + 3;
  for (const agent of agents) {
    const share = barOf(world, agent);
    if (share === undefined) continue;
    const { x, y } = camera.toScreen(agent);
    context.fillStyle = "#0009";
    context.fillRect(x - 1.5 * radius, y + drop, 3 * radius, 3);
    context.fillStyle = `hsl(${140 * share}, 60%, 58%)`;
    context.fillRect(x - 1.5 * radius, y + drop, 3 * radius * share, 3);
  }
}
