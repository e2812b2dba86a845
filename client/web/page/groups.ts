// Sorts the agents into groups that are drawn alike.

import type { Agent, World } from "../sdk/index.js";
import type { Group } from "./figures.js";
import { colorOf, teamColor } from "./teams.js";

/** `agents` are all of one kind. */
export function groupsOf(world: World, kindIndex: number, agents: readonly Agent[]): Group[] {
  const kind = world.kindOf({ kind: kindIndex });
  if (!world.hasTeams && kind.stateLooks.length === 0) return [{ kind, color: kind.color, edge: undefined, agents }];
  const groups = new Map<number, Group & { agents: Agent[] }>();
  for (const agent of agents) {
    const color = colorOf(world, agent);
    const ofTeam = teamColor(world.teamOf(agent)) ?? color;
    const key = color * 2 ** 24 + ofTeam;
    const group = groups.get(key) ?? { kind, color, edge: ofTeam === color ? undefined : ofTeam, agents: [] };
    groups.set(key, group);
    group.agents.push(agent);
  }
  return [...groups.values()];
}
