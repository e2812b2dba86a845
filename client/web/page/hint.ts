// The line that says what to do and how, until the person has moved.

import type { World } from "../sdk/index.js";

/** In a game that declares no values, such as `chase`, the only score is how often the player is caught. */
export function isScoredByCatches({ playerId, player, values }: World): boolean {
  return playerId !== 0 && player.values.length === 0 && values.length === 0;
}

export function hintFor(world: World, touch: boolean): string {
  const goal = isScoredByCatches(world) && world.kinds.length > 1 ? ["Run from anything that chases you"] : [];
  return [...goal, ...controlsOf(world, touch)].join(" · ");
}

function controlsOf({ playerId, actions: [first, second] }: World, touch: boolean): string[] {
  const zoom = touch ? "Pinch to zoom" : "Scroll to zoom";
  if (playerId === 0) return ["Drag to look around", zoom];
  if (touch) return ["Drag to move", first ? `Tap: ${first.name}` : zoom];
  if (!first) return ["WASD, arrows or click to move", zoom];
  return ["WASD or arrows to move", `Click: ${first.name}`, second ? `Right click: ${second.name}` : zoom];
}
