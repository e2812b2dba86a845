// What a client has been told of its world, beside the agents' motion. Each Welcome brings a new World.

import { create } from "@bufbuild/protobuf";
import { Arena } from "./arena.js";
import type { AgentDetails, Details, Roster } from "./generated/drover/v1/details_pb.js";
import type { Welcome } from "./generated/drover/v1/session_pb.js";
import { PaceSchema } from "./generated/drover/v1/world_pb.js";
import type { ActionInfo, Kind, Kinds, Pace, StateLook, ValueInfo } from "./generated/drover/v1/world_pb.js";
import { ProtocolError } from "./protocol.js";

/** A number that the scenario declares, such as health or a score. */
export interface Value {
  readonly name: string;
  readonly value: number;
  readonly min: number | undefined;
  readonly max: number | undefined;
}

interface Identity {
  readonly id: number;
  readonly kind: number;
}

export class World {
  readonly epoch: number;
  /** 0 for a spectator. */
  readonly playerId: number;
  readonly tickRate: number;
  readonly snapshotRate: number;
  readonly arena: Arena;
  readonly actions: readonly ActionInfo[];
  /** Whether a player is sent what its team sees, however far, in place of what is within `viewRadius`. */
  readonly fog: boolean;
  /** The connected players' names, by id; under fog, only of those in sight. Show them as plain text. */
  readonly names = new Map<number, string>();
  kinds: readonly Kind[];
  /** For a spectator, the largest radius that it may ask for. */
  viewRadius: number;
  pace: Pace = create(PaceSchema, { timeScale: 1 });
  /** Whether any agent that this client has been sent has had a team. */
  hasTeams = false;

  private readonly declared: readonly ValueInfo[];
  private numbers: readonly number[] = [];
  private hiddenNumbers = 0;
  private readonly details = new Map<number, AgentDetails>();

  constructor(welcome: Welcome) {
    if (!welcome.arena || welcome.tickRate === 0 || welcome.snapshotRate === 0) {
      throw new ProtocolError("Welcome lacks its arena or its rates");
    }
    this.epoch = welcome.epoch;
    this.playerId = welcome.playerId;
    this.tickRate = welcome.tickRate;
    this.snapshotRate = welcome.snapshotRate;
    this.arena = new Arena(welcome.arena);
    this.actions = welcome.actions;
    this.fog = welcome.fog;
    this.kinds = welcome.kinds;
    this.viewRadius = welcome.viewRadius;
    this.declared = welcome.worldValues;
  }

  /** The kind that all players are. */
  get player(): Kind {
    return this.kindOf({ kind: 0 });
  }

  /** World seconds in a real second; 0 while the world is paused. */
  get timeRate(): number {
    return this.pace.paused ? 0 : this.pace.timeScale;
  }

  /** The values that belong to the world, but for those hidden from this client. Empty until they have arrived. */
  get values(): Value[] {
    return named(this.declared, this.numbers, this.hiddenNumbers);
  }

  kindOf({ kind }: Pick<Identity, "kind">): Kind {
    const found = this.kinds[kind];
    if (!found) throw new RangeError(`this world has no kind ${kind}`);
    return found;
  }

  /** Nothing if the agent's kind has no states, or the agent's state has not arrived yet. */
  stateOf(agent: Identity): string | undefined {
    const details = this.details.get(agent.id);
    return details && this.kindOf(agent).states[details.state];
  }

  /** The colour and the sight cones of the agent's state. Nothing if no state of its kind has either. */
  lookOf(agent: Identity): StateLook | undefined {
    const details = this.details.get(agent.id);
    return details && this.kindOf(agent).stateLooks[details.state];
  }

  /** Leaves out the values that are hidden from this client, so find a value by its name and not by its index. */
  valuesOf(agent: Identity): Value[] {
    const details = this.details.get(agent.id);
    return details ? named(this.kindOf(agent).values, details.values, details.hidden) : [];
  }

  /** 0 for none, and for a moment after the agent comes into view. */
  teamOf({ id }: Pick<Identity, "id">): number {
    return this.details.get(id)?.team ?? 0;
  }

  /** A player's id. 0 for none, and for a moment after the agent comes into view. */
  ownerOf({ id }: Pick<Identity, "id">): number {
    return this.details.get(id)?.owner ?? 0;
  }

  applyKinds({ kinds, viewRadius }: Kinds): void {
    if (kinds.length < this.kinds.length) throw new ProtocolError("Kinds has fewer kinds than before");
    this.kinds = kinds;
    if (this.playerId !== 0) this.viewRadius = viewRadius;
  }

  applyDetails({ forget, agents, worldValues, hiddenWorldValues }: Details): void {
    for (const id of forget) this.details.delete(id);
    for (const agent of agents) this.details.set(agent.id, agent);
    this.hasTeams ||= agents.some(({ team }) => team !== 0);
    if (worldValues.length === 0) return;
    this.numbers = worldValues;
    this.hiddenNumbers = hiddenWorldValues;
  }

  applyRoster({ joined, left }: Roster): void {
    for (const { id, name } of joined) this.names.set(id, name);
    for (const id of left) this.names.delete(id);
  }
}

/** `hidden` has a bit for each value. For a moment after a kind has changed, the two lists may differ in length. */
function named(declared: readonly ValueInfo[], numbers: readonly number[], hidden: number): Value[] {
  return declared
    .slice(0, numbers.length)
    .map(({ name, min, max }, i) => ({ name, value: numbers[i] ?? 0, min, max }))
    .filter((_, i) => i >= 32 || (hidden & (1 << i)) === 0);
}
