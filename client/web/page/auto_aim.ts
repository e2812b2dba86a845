// Where an action goes when the person points at nothing, as with a button on a phone.

import type { Agent, Vec2, World } from "../sdk/index.js";
import { add, length } from "../sdk/vec2.js";
import { allegianceOf } from "./teams.js";

/** The nearest target that no wall hides, or else the nearest of all. Targets are enemies, or else neutral NPCs. */
export function nearestTarget(world: World, agents: readonly Agent[], from: Vec2): Vec2 {
  const { arena } = world;
  const enemies = agents.filter((agent) => allegianceOf(world, agent) === "enemy");
  const isNeutralNpc = (agent: Agent): boolean => agent.kind !== 0 && allegianceOf(world, agent) === "neutral";
  const targets = (enemies.length > 0 ? enemies : agents.filter(isNeutralNpc))
    .map((target) => ({ target, meters: length(arena.offset(from, target)) }))
    .sort((a, b) => a.meters - b.meters);
  const nearest = targets.find(({ target }) => arena.hasLineOfSight(from, target)) ?? targets[0];
  return nearest?.target ?? add(from, { x: 1, y: 0 });
}
