// Decodes one part of a compact snapshot, as docs/protocol.md lays it out.

import { BitReader, signed } from "./bit_reader.js";
import type { Snapshot } from "./generated/drover/v1/snapshot_pb.js";
import { HEADING_STEPS, ProtocolError, SEATS, STEPS_PER_METER } from "./protocol.js";

/** An agent's quantised state, in the steps that the wire uses. */
export interface AgentState {
  readonly id: number;
  readonly kind: number;
  readonly x: number;
  readonly y: number;
  readonly vx: number;
  readonly vy: number;
  readonly heading: number;
  readonly jumps: number;
}

export interface Part {
  readonly states: { seat: number; state: AgentState }[];
  readonly removals: { seat: number; died: boolean }[];
}

export interface Baselines {
  readonly tick: number;
  /** Null where the frame emptied the seat. */
  readonly seats: readonly (AgentState | null | undefined)[];
}

export interface PartContext {
  readonly tickRate: number;
  readonly kindCount: number;
  /** The frame that is `age` before the part's own. */
  frameAged(age: number): Baselines | undefined;
}

/** A part needs a baseline that the client lacks. */
export class MissingBaseline extends ProtocolError {
  constructor(readonly age: number) {
    super(`a compact snapshot names a baseline of age ${age} that never existed`);
  }
}

enum Op {
  Moved,
  Turned,
  Still,
  Skip,
  Fresh,
  Left,
  Age,
  Died,
  End,
  Unknown,
}

const MAX_BASELINE_AGE = 24;

/** Throws a ProtocolError if the part is malformed. */
export function decodePart(snapshot: Snapshot, context: PartContext): Part {
  return new PartReader(snapshot, context).read();
}

class PartReader {
  private readonly bits: BitReader;
  private readonly velocityOrder: number;
  private readonly positionOrder: number;
  private readonly runOrder: number;
  private readonly idBits: number;
  private readonly offsetBits: number;

  private readonly part: Part = { states: [], removals: [] };
  private seat = 0;
  private sum = 0;
  private age = 0;
  private baselines: Baselines | undefined;
  private travelScale = 0;

  constructor(
    private readonly snapshot: Snapshot,
    private readonly context: PartContext,
  ) {
    this.bits = new BitReader(snapshot.compact);
    this.velocityOrder = this.bits.unsigned(3);
    this.positionOrder = this.bits.unsigned(3);
    this.runOrder = this.bits.unsigned(3);
    this.idBits = this.bits.unsigned(5) + 1;
    this.offsetBits = this.bits.unsigned(5) + 1;
  }

  read(): Part {
    let more = true;
    while (more) more = this.readEntry(this.bits.zeros(Op.Unknown));
    if (this.bits.unsigned(16) !== this.sum) throw new ProtocolError("a compact snapshot fails its checksum");
    return this.part;
  }

  /** Returns false at the end. */
  private readEntry(op: Op): boolean {
    if (op === Op.Moved) for (let n = this.readCount(this.runOrder); n > 0; n--) this.give(this.readDelta(false));
    else if (op === Op.Turned) this.give(this.readDelta(true));
    else if (op === Op.Still) for (let n = this.readCount(0); n > 0; n--) this.give(this.baseline());
    else if (op === Op.Skip) this.seat = Math.min(this.seat + this.readCount(0), SEATS);
    else if (op === Op.Age) this.setAge(this.bits.unsigned(5));
    else if (op === Op.Fresh) this.give(this.readFresh());
    else if (op === Op.Left || op === Op.Died) this.part.removals.push({ seat: this.takeSeat(), died: op === Op.Died });
    else if (op === Op.Unknown) throw new ProtocolError("a compact snapshot has an unknown entry");
    return op !== Op.End;
  }

  private readCount(order: number): number {
    return this.bits.golomb(order) + 1;
  }

  private setAge(age: number): void {
    if (age < 1 || age > MAX_BASELINE_AGE) throw new ProtocolError(`a compact snapshot has the age ${age}`);
    this.age = age;
    this.baselines = this.context.frameAged(age);
    const ticks = Math.min(Number(this.snapshot.tick) - (this.baselines?.tick ?? 0), 65536);
    this.travelScale = Math.floor((ticks * 262144) / this.context.tickRate);
  }

  private baseline(): AgentState {
    const state = this.baselines?.seats[this.seat];
    if (!state) throw new MissingBaseline(this.age);
    return state;
  }

  private readTurn(from: number): number {
    if (from === HEADING_STEPS) return this.bits.unsigned(7);
    const turn = signed(this.bits.golomb(1));
    return turn === 0 ? HEADING_STEPS : (from + turn) & (HEADING_STEPS - 1);
  }

  private readDelta(turned: boolean): AgentState {
    const old = this.baseline();
    const heading = turned ? this.readTurn(old.heading) : old.heading;
    const vx = old.vx + signed(this.bits.golomb(this.velocityOrder));
    const vy = old.vy + signed(this.bits.golomb(this.velocityOrder));
    const x = old.x + this.travel(old.vx + vx) + signed(this.bits.golomb(this.positionOrder));
    const y = old.y + this.travel(old.vy + vy) + signed(this.bits.golomb(this.positionOrder));
    return { id: old.id, kind: old.kind, x, y, vx, vy, heading, jumps: old.jumps };
  }

  /** The product has up to 51 bits: exact in a double, and beyond the reach of `>>`. */
  private travel(velocitySum: number): number {
    return Math.floor((velocitySum * this.travelScale + 32768) / 65536);
  }

  private readFresh(): AgentState {
    const id = this.bits.unsigned(this.idBits);
    const heading = this.bits.bit() === 1 ? this.bits.unsigned(7) : HEADING_STEPS;
    const jumps = this.bits.unsigned(2);
    const kind = this.bits.golomb(1);
    if (id === 0 || kind >= this.context.kindCount) {
      throw new ProtocolError(`a compact snapshot has an agent of id ${id} and kind ${kind}`);
    }
    const origin = this.snapshot.playerPosition;
    const x = Math.floor((origin?.x ?? 0) * STEPS_PER_METER) + signed(this.bits.unsigned(this.offsetBits));
    const y = Math.floor((origin?.y ?? 0) * STEPS_PER_METER) + signed(this.bits.unsigned(this.offsetBits));
    const vx = signed(this.bits.golomb(6));
    const vy = signed(this.bits.golomb(6));
    return { id, kind, x, y, vx, vy, heading, jumps };
  }

  private give(state: AgentState): void {
    const { id, x, y, vx, vy, heading, jumps, kind } = state;
    this.sum = (this.sum + id + 3 * x + 5 * y + 7 * vx + 11 * vy + 13 * heading + 17 * jumps + 19 * kind) & 0xffff;
    this.part.states.push({ seat: this.takeSeat(), state });
  }

  private takeSeat(): number {
    if (this.seat >= SEATS) throw new ProtocolError("a compact snapshot runs past the last seat");
    return this.seat++;
  }
}
