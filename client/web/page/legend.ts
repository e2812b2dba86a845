// Counts the agents in view, by side and by kind.

import type { Agent, World } from "../sdk/index.js";
import { isOwned, teamColor } from "./teams.js";

export interface LegendEntry {
  readonly name: string;
  readonly count: number;
  /** 0xRRGGBB. Nothing if the agents do not share a colour. */
  readonly color: number | undefined;
}

const OWNED_COLOR = 0xffffff;
const MAX_TEAMS_LISTED = 8;

/** `crowd` has a list of agents for each of the world's kinds. Leaves out what has a count of 0. */
export function legendOf(world: World, crowd: readonly (readonly Agent[])[]): LegendEntry[] {
  const kinds = crowd.map((agents, kind) => {
    const { name, color } = world.kindOf({ kind });
    const hasTeamColors = world.hasTeams && agents.some((agent) => world.teamOf(agent) !== 0);
    return { name, count: agents.length, color: hasTeamColors ? undefined : color };
  });
  return [...(world.hasTeams ? sidesOf(world, crowd.flat()) : []), ...kinds].filter(({ count }) => count > 0);
}

/** The person's own team comes first, after the units that the person owns. */
function sidesOf(world: World, agents: readonly Agent[]): LegendEntry[] {
  const ownTeam = world.teamOf({ id: world.playerId });
  const counts = new Map<number, number>();
  for (const team of agents.map((agent) => world.teamOf(agent))) counts.set(team, (counts.get(team) ?? 0) + 1);
  counts.delete(0);
  const nameOf = (team: number): string => {
    if (ownTeam === 0) return `team ${team}`;
    return team === ownTeam ? "your team" : `enemy team ${team}`;
  };
  const teams = [...counts]
    .sort(([a], [b]) => Number(b === ownTeam) - Number(a === ownTeam) || a - b)
    .slice(0, MAX_TEAMS_LISTED)
    .map(([team, count]) => ({ name: nameOf(team), count, color: teamColor(team) }));
  const owned = agents.filter((agent) => isOwned(world, agent)).length;
  return [{ name: "your units", count: owned, color: OWNED_COLOR }, ...teams];
}
