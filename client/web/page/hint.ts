// The line that says what to do and how, until the person has moved.

import type { World } from "../sdk/index.js";
import { pointerActionsOf } from "./action_bindings.js";

/** In a game that declares no values, such as `chase`, the only score is how often the player is caught. */
export function isScoredByCatches({ playerId, player, values }: World): boolean {
  return playerId !== 0 && player.values.length === 0 && values.length === 0;
}

export function hintFor(world: World, touch: boolean): string {
  const goal = isScoredByCatches(world) && world.kinds.length > 1 ? ["Run from anything that chases you"] : [];
  return [...goal, ...controlsOf(world, touch)].join(" · ");
}

function controlsOf({ playerId, actions }: World, touch: boolean): string[] {
  const zoom = touch ? "Pinch to zoom" : "Scroll to zoom";
  if (playerId === 0) return ["Drag to look around", zoom];
  const indexes = pointerActionsOf(actions);
  const [left, right, order] = [indexes.left, indexes.right, indexes.order].map((index) => actions[index ?? -1]?.name);
  if (touch && order) return ["Drag to move", "Tap a unit, or hold and drag, to select", `Tap elsewhere: ${order}`];
  if (touch) return ["Drag to move", left ? `Tap: ${left}` : zoom];
  const space = indexes.aimed === 0 ? [`Space: ${actions[0]?.name}`] : [];
  if (order) return ["WASD or arrows to move", ...space, "Click or drag to select", `Right click: ${order}`];
  if (!left) return ["WASD, arrows or click to move", zoom];
  return ["WASD or arrows to move", `Click: ${left}`, right ? `Right click: ${right}` : zoom];
}
