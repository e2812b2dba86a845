// Client-side prediction of the client's own player, and its reconciliation with the server. The overview is in
// client/sdk/prediction.h.

import { type Arena, SKIN } from "./arena.js";
import { aheadBy } from "./protocol.js";
import { add, clamp, length, scale, subtract, truncate, type Vec2, ZERO } from "./vec2.js";

interface Ground {
  readonly arena: Arena;
  readonly player: { readonly radius: number; readonly maxSpeed: number };
}

/** What the game has done to the way that the player moves. */
export interface Motion {
  /** Multiplies the player's speed. */
  readonly speedScale: number;
  /** How far knocks have moved the player in all. */
  readonly pushed: Vec2;
  /** The velocity that is left of those knocks. It falls by a factor of e in `fadeTimeS`. */
  readonly knock: Vec2;
  readonly fadeTimeS: number;
}

export const USUAL_MOTION: Motion = { speedScale: 1, pushed: ZERO, knock: ZERO, fadeTimeS: 0 };

interface PendingInput {
  readonly sequence: number;
  wanted: Vec2;
  /** The most metres that the player could move in this input's time. */
  allowance: number;
  /** Where the server should put the player after this input. */
  expected: Vec2;
}

/** The player moves just under full speed, so that a slightly fast clock never drains the server's allowance. */
const SPEED_FRACTION = 0.999;
/** A longer frame moves the player only this far in time, since the server would not grant the whole move. */
const MAX_STEP_S = 0.2;
const FADE_S = 0.1;
/** A correction longer than the player can run in this time is shown as a jump, and not smoothed. */
const JUMP_S = 1;
const MAX_PENDING = 1024;

export class Prediction {
  /** As of the newest snapshot, with the knock faded since then. */
  motion = USUAL_MOTION;

  /** The position after the newest input, and after the last acknowledged input. */
  private committed: Vec2;
  private granted: Vec2;
  /** The movement asked for since the newest input. */
  private move = ZERO;
  private allowance = 0;
  private error = ZERO;
  /** How far the knock has carried the player since the newest snapshot. It is drawn, and is in no input. */
  private coast = ZERO;
  private readonly pending: PendingInput[] = [];

  constructor(
    private readonly ground: Ground,
    position: Vec2,
  ) {
    this.committed = this.granted = position;
  }

  /** The best guess of where the player is. */
  get position(): Vec2 {
    return this.walk(this.committed, add(this.committed, this.move), Infinity);
  }

  /** `position` with corrections smoothed and a knock carried on, for drawing. */
  get shownPosition(): Vec2 {
    const { position, coast } = this;
    return add(length(coast) > 0 ? this.walk(position, add(position, coast), Infinity) : position, this.error);
  }

  /** The most metres a second that the player may move now. */
  get maxSpeed(): number {
    return this.ground.player.maxSpeed * this.motion.speedScale;
  }

  /**
   * Takes a snapshot's motion, before `reconcile`. The server shifts the inputs that are on their way by as much as it
   * has pushed the player, and grants them at the new speed, so this does the same to the pending inputs.
   */
  setMotion(motion: Motion): void {
    const shift = subtract(motion.pushed, this.motion.pushed);
    const slowing = motion.speedScale < this.motion.speedScale ? motion.speedScale / this.motion.speedScale : 1;
    this.motion = motion;
    if (length(shift) === 0 && length(this.coast) === 0 && slowing === 1) return;
    const shown = this.shownPosition;
    this.coast = ZERO;
    this.granted = add(this.granted, shift);
    this.move = scale(this.move, slowing);
    for (const input of this.pending) {
      input.wanted = add(input.wanted, shift);
      input.allowance *= slowing;
    }
    this.replay(shown);
  }

  /** Lets `seconds` pass, moving by as much of `wish` as speed allows. `timeRate` is world seconds in a real second. */
  advance(wish: Vec2, seconds: number, timeRate: number): void {
    const allowance = this.maxSpeed * SPEED_FRACTION * clamp(seconds * timeRate, 0, MAX_STEP_S);
    this.move = add(this.move, truncate(wish, allowance));
    this.allowance += allowance;
    const { knock, fadeTimeS } = this.motion;
    if (length(knock) > 0 && fadeTimeS > 0) {
      const kept = Math.exp((-seconds * timeRate) / fadeTimeS);
      this.coast = add(this.coast, scale(knock, fadeTimeS * (1 - kept)));
      this.motion = { ...this.motion, knock: scale(knock, kept) };
    }
    this.error = scale(this.error, Math.exp(-seconds / FADE_S));
  }

  /** Turns the movement so far into an input: the position before sliding, so that the server makes the same sweep. */
  commit(sequence: number): Vec2 {
    const { x, y } = add(this.committed, this.move);
    const wanted = { x: Math.fround(x), y: Math.fround(y) };
    this.committed = this.walk(this.committed, wanted, Infinity);
    if (this.pending.length === MAX_PENDING) this.pending.shift();
    this.pending.push({ sequence, wanted, allowance: this.allowance, expected: this.committed });
    this.move = ZERO;
    this.allowance = 0;
    return wanted;
  }

  /** The game has put the player here. Forgets the pending inputs, which the server will not apply. */
  restartAt(position: Vec2): void {
    this.committed = this.granted = position;
    this.move = this.error = this.coast = ZERO;
    this.pending.length = 0;
  }

  /**
   * Takes the server's report that the player was at `granted` after input `sequence`. Returns whether the prediction
   * had to be corrected.
   */
  reconcile(sequence: number, granted: Vec2): boolean {
    const done = this.pending.filter((input) => aheadBy(sequence, input.sequence) >= 0).length;
    this.granted = this.pending.splice(0, done).pop()?.expected ?? this.granted;
    if (length(this.ground.arena.offset(this.granted, granted)) < 2 * SKIN) return false;

    const shown = this.shownPosition;
    this.granted = granted;
    this.replay(shown);
    return true;
  }

  /** Walks the pending inputs again from `granted`. The player is still drawn at `shown`, and eases from there. */
  private replay(shown: Vec2): void {
    const { arena, player } = this.ground;
    this.committed = this.granted;
    for (const input of this.pending) {
      input.expected = this.walk(this.committed, input.wanted, input.allowance);
      this.committed = input.expected;
    }
    this.error = ZERO; // `shownPosition` includes the error
    this.error = arena.offset(this.shownPosition, shown);
    if (length(this.error) > player.maxSpeed * JUMP_S) this.error = ZERO;
  }

  private walk(from: Vec2, wanted: Vec2, allowance: number): Vec2 {
    return this.ground.arena.walk(from, this.ground.player.radius, wanted, allowance);
  }
}
