// The client's own player, moved at once by the server's rule and corrected when the server disagrees.

import { type Arena, SKIN } from "./arena.js";
import { aheadBy } from "./protocol.js";
import { add, clamp, length, scale, truncate, type Vec2, ZERO } from "./vec2.js";

interface Ground {
  readonly arena: Arena;
  readonly player: { readonly radius: number; readonly maxSpeed: number };
}

interface PendingInput {
  readonly sequence: number;
  readonly wanted: Vec2;
  /** Metres that the time since the last input was worth. */
  readonly stride: number;
  /** Where the server should put the player for it. */
  expected: Vec2;
}

/** A hair under full speed, so that a clock that runs slightly fast never drains the server's allowance. */
const PACE = 0.999;
/** After a longer hitch the player has simply lost time: the server would not grant it all. */
const LONGEST_STEP_S = 0.2;
const FADE_S = 0.1;
/** A correction of more than this much running is shown as the jump that it is. */
const JUMP_S = 1;
const MOST_PENDING = 1024;

export class Prediction {
  /** After the last input, and after the last acknowledged one. */
  private committed: Vec2;
  private granted: Vec2;
  /** Wished since the last input. */
  private move = ZERO;
  private stride = 0;
  private error = ZERO;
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

  /** The same with corrections smoothed, for drawing. */
  get shownPosition(): Vec2 {
    return add(this.position, this.error);
  }

  /** Lets `seconds` pass, moving by as much of `wish` as speed allows. `timeRate` is the world's seconds in one. */
  advance(wish: Vec2, seconds: number, timeRate: number): void {
    const stride = this.ground.player.maxSpeed * PACE * clamp(seconds * timeRate, 0, LONGEST_STEP_S);
    this.move = add(this.move, truncate(wish, stride));
    this.stride += stride;
    this.error = scale(this.error, Math.exp(-seconds / FADE_S));
  }

  /** Turns the move so far into an input. That is the wish and not its outcome, so the server makes the same sweep. */
  commit(sequence: number): Vec2 {
    const { x, y } = add(this.committed, this.move);
    const wanted = { x: Math.fround(x), y: Math.fround(y) };
    this.committed = this.walk(this.committed, wanted, Infinity);
    if (this.pending.length === MOST_PENDING) this.pending.shift();
    this.pending.push({ sequence, wanted, stride: this.stride, expected: this.committed });
    this.move = ZERO;
    this.stride = 0;
    return wanted;
  }

  /** The server has applied the inputs up to `sequence`, and the player was then at `granted`. Was that a surprise? */
  reconcile(sequence: number, granted: Vec2): boolean {
    const { arena, player } = this.ground;
    const done = this.pending.filter((input) => aheadBy(sequence, input.sequence) >= 0).length;
    this.granted = this.pending.splice(0, done).pop()?.expected ?? this.granted;
    if (length(arena.offset(this.granted, granted)) < 2 * SKIN) return false;

    const shown = this.shownPosition;
    this.committed = this.granted = granted;
    for (const input of this.pending) {
      this.committed = input.expected = this.walk(this.committed, input.wanted, input.stride);
    }
    this.error = arena.offset(this.position, shown);
    if (length(this.error) > player.maxSpeed * JUMP_S) this.error = ZERO;
    return true;
  }

  private walk(from: Vec2, wanted: Vec2, allowance: number): Vec2 {
    return this.ground.arena.walk(from, this.ground.player.radius, wanted, allowance);
  }
}
