// The client's copy of the agents in its view: recent frames, and the latest state of each seat. The overview is in
// client/sdk/replica.h.

import { type AgentState, type Baselines, decodePart, MissingBaseline, type Part } from "./compact.js";
import type { Snapshot } from "./generated/drover/v1/snapshot_pb.js";
import { aheadBy, FRAMES_KEPT, MAX_PARTS, ProtocolError } from "./protocol.js";

export interface Frame extends Baselines {
  /** The wire's number, counted on past 2^32. */
  readonly number: number;
  /** On the server's clock. */
  readonly timeS: number;
  readonly seats: (AgentState | null | undefined)[];
  /** A bit for each part that has been applied. */
  parts: bigint;
}

export interface SeatState {
  readonly state: AgentState | null;
  readonly frame: Pick<Frame, "number" | "tick" | "timeS">;
}

export interface Removal {
  readonly state: AgentState;
  /** False if the agent only left the view. */
  readonly died: boolean;
}

const FRAMES_ACKNOWLEDGED = 16;

export class Replica {
  /** Oldest first. */
  readonly frames: Frame[] = [];
  /** By seat. */
  readonly latest: (SeatState | undefined)[] = [];
  /** By seat: the last state from frames that are no longer kept. A deferred agent may be in no kept frame. */
  readonly evicted: (SeatState | undefined)[] = [];

  constructor(readonly tickRate: number) {}

  get newest(): Frame | undefined {
    return this.frames[this.frames.length - 1];
  }

  /** Returns the agents that the part removed, or nothing if the part was dropped. Changes nothing if it throws. */
  apply(snapshot: Snapshot, timeS: number, kindCount: number): Removal[] | undefined {
    if (snapshot.part >= MAX_PARTS) throw new ProtocolError(`a snapshot has the part number ${snapshot.part}`);
    const newest = this.newest?.number ?? snapshot.frame;
    const number = newest + aheadBy(snapshot.frame, newest);
    const bit = 1n << BigInt(snapshot.part);
    const known = this.find(number);
    if (newest - number >= FRAMES_KEPT || (known && known.parts & bit)) return undefined;

    let part: Part;
    try {
      part = decodePart(snapshot, { tickRate: this.tickRate, kindCount, frameAged: (age) => this.find(number - age) });
    } catch (error) {
      if (error instanceof MissingBaseline && newest - (number - error.age) >= FRAMES_KEPT) return undefined;
      throw error;
    }
    const frame = known ?? this.insert({ number, tick: Number(snapshot.tick), timeS, seats: [], parts: 0n });
    frame.parts |= bit;
    return this.store(part, frame);
  }

  /** The fields of an Ack, but for its epoch. */
  acknowledgement(): { frame: number; parts: bigint[] } | undefined {
    const newest = this.newest?.number;
    if (newest === undefined) return undefined;
    const parts = Array.from({ length: FRAMES_ACKNOWLEDGED }, (_, age) => this.find(newest - age)?.parts ?? 0n);
    return { frame: newest >>> 0, parts };
  }

  private find(number: number): Frame | undefined {
    return this.frames.find((frame) => frame.number === number);
  }

  private insert(frame: Frame): Frame {
    this.frames.push(frame);
    this.frames.sort((a, b) => a.number - b.number);
    const stale = this.frames.filter(({ number }) => frame.number - number >= FRAMES_KEPT).length;
    for (const old of this.frames.splice(0, stale)) {
      const stamp = stampOf(old);
      old.seats.forEach((state, seat) => {
        this.evicted[seat] = { state: state ?? null, frame: stamp };
      });
    }
    return frame;
  }

  private store(part: Part, frame: Frame): Removal[] {
    const removals: Removal[] = [];
    const stamp = stampOf(frame);
    const set = (seat: number, state: AgentState | null, died: boolean): void => {
      frame.seats[seat] = state;
      const old = this.latest[seat];
      if (old && old.frame.number > frame.number) return;
      if (old?.state && old.state.id !== state?.id) removals.push({ state: old.state, died });
      this.latest[seat] = { state, frame: stamp };
    };
    for (const { seat, state } of part.states) set(seat, state, false);
    for (const { seat, died } of part.removals) set(seat, null, died);
    return removals;
  }
}

/** A copy of the frame's times. Holding the frame itself would keep it alive for a seat that is never updated. */
function stampOf({ number, tick, timeS }: Frame): SeatState["frame"] {
  return { number, tick, timeS };
}
