// Whose side an agent is on, and the colour that shows it.

import type { Agent, World } from "../sdk/index.js";

/** As the person's player sees an agent. To a spectator every agent is neutral. */
export type Allegiance = "own" | "ally" | "enemy" | "neutral";

type Identity = Pick<Agent, "id" | "kind">;

/** The SFML viewer's colours, from team 1 on. */
const TEAM_COLORS = [0x4aa8e8, 0xe8554e, 0xd9cf4a, 0xb583e0, 0xf2a93b, 0x2fb8b0, 0xe87fb5, 0x8a9bb0];

/** Nothing for team 0, which is no team. */
export function teamColor(team: number): number | undefined {
  return team === 0 ? undefined : TEAM_COLORS[(team - 1) % TEAM_COLORS.length];
}

/** The colour of the agent's state, or else of its team, or else of its kind. */
export function colorOf(world: World, agent: Identity): number {
  return world.lookOf(agent)?.color ?? teamColor(world.teamOf(agent)) ?? world.kindOf(agent).color;
}

/** Whether the agent is a unit that the person's player owns. */
export function isOwned(world: World, agent: Identity): boolean {
  return world.playerId !== 0 && agent.id !== world.playerId && world.ownerOf(agent) === world.playerId;
}

export function allegianceOf(world: World, agent: Identity): Allegiance {
  if (agent.id === world.playerId || isOwned(world, agent)) return "own";
  const [team, ownTeam] = [world.teamOf(agent), world.teamOf({ id: world.playerId })];
  if (team === 0 || ownTeam === 0) return "neutral";
  return team === ownTeam ? "ally" : "enemy";
}

/** Whether the agent shows the person's player what lies within its kind's `sight`. */
export function sharesSight(world: World, agent: Identity): boolean {
  if (agent.id === world.playerId) return true;
  const ownTeam = world.teamOf({ id: world.playerId });
  return world.teamOf(agent) === ownTeam && (ownTeam !== 0 || isOwned(world, agent));
}
