// Agents at any moment, from the frames on either side of it.

import type { AgentState } from "./compact.js";
import { HEADING_STEPS, STEPS_PER_METER, STEPS_PER_METER_PER_S } from "./protocol.js";
import type { Frame, SeatState, Replica } from "./replica.js";
import { clamp, remainder } from "./vec2.js";

/** In metres, metres a second and radians. */
export interface Agent {
  id: number;
  /** An index into the world's kinds. */
  kind: number;
  x: number;
  y: number;
  vx: number;
  vy: number;
  /** 0 points along +x, and it grows toward +y. */
  heading: number;
}

/** When snapshots stop, the world runs on for this long and then waits. */
const MAX_SILENCE_S = 0.25;
/** An agent that the byte budget keeps deferring is extrapolated for this long. */
const MAX_EXTRAPOLATION_S = 1;
const TURN = 2 * Math.PI;

export function toAgent(state: AgentState): Agent {
  return {
    id: state.id,
    kind: state.kind,
    x: state.x / STEPS_PER_METER,
    y: state.y / STEPS_PER_METER,
    vx: state.vx / STEPS_PER_METER_PER_S,
    vy: state.vy / STEPS_PER_METER_PER_S,
    heading: headingOf(state),
  };
}

/** The world's tick at a time on the server's clock, with a fraction. `timeRate` is world seconds in a real second. */
export function tickAt({ frames, tickRate }: Replica, timeS: number, timeRate: number): number {
  const next = firstAfter(frames, timeS);
  const before = frames[next - 1];
  const after = frames[next];
  if (!before) return after?.tick ?? 0;
  if (!after) return before.tick + Math.min(timeS - before.timeS, MAX_SILENCE_S) * timeRate * tickRate;
  return before.tick + ((after.tick - before.tick) * (timeS - before.timeS)) / (after.timeS - before.timeS);
}

export function agentsAt(replica: Replica, timeS: number, timeRate: number): Agent[] {
  const { frames, latest, evicted, tickRate } = replica;
  const next = Math.max(firstAfter(frames, timeS), 1);
  const tick = tickAt(replica, timeS, timeRate);
  const agents: Agent[] = [];
  latest.forEach((_, seat) => {
    const before = search(frames, seat, next - 1, -1) ?? evicted[seat];
    if (!before?.state) return;
    const after = search(frames, seat, next, 1);
    const agent = toAgent(before.state);
    if (after?.state?.id === agent.id && after.state.jumps === before.state.jumps) {
      blend(agent, after.state, clamp((timeS - before.frame.timeS) / (after.frame.timeS - before.frame.timeS), 0, 1));
    } else {
      // By ticks and not by the clock, so that nothing drifts in a paused world.
      const seconds = clamp((tick - before.frame.tick) / tickRate, 0, MAX_EXTRAPOLATION_S);
      agent.x += agent.vx * seconds;
      agent.y += agent.vy * seconds;
    }
    agents.push(agent);
  });
  return agents;
}

function headingOf({ heading, vx, vy }: AgentState): number {
  return heading === HEADING_STEPS ? Math.atan2(vy, vx) : (heading * TURN) / HEADING_STEPS;
}

function firstAfter(frames: readonly Frame[], timeS: number): number {
  const index = frames.findIndex((frame) => frame.timeS > timeS);
  return index < 0 ? frames.length : index;
}

/** The first frame that mentions a seat, going one way from `start`. */
function search(frames: readonly Frame[], seat: number, start: number, step: number): SeatState | undefined {
  for (let i = start; i >= 0 && i < frames.length; i += step) {
    const frame = frames[i];
    const state = frame?.seats[seat];
    if (frame && state !== undefined) return { state, frame };
  }
  return undefined;
}

function blend(agent: Agent, to: AgentState, share: number): void {
  if (!(share > 0)) return; // `share` is NaN between two frames of the same millisecond
  agent.x += (to.x / STEPS_PER_METER - agent.x) * share;
  agent.y += (to.y / STEPS_PER_METER - agent.y) * share;
  agent.vx += (to.vx / STEPS_PER_METER_PER_S - agent.vx) * share;
  agent.vy += (to.vy / STEPS_PER_METER_PER_S - agent.vy) * share;
  agent.heading += remainder(headingOf(to) - agent.heading, TURN) * share;
}
