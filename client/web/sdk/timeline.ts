// The server's clock as the client knows it, and how far behind it the client should draw.

import { aheadBy } from "./protocol.js";
import { clamp } from "./vec2.js";

const MARGIN_S = 0.01;
const MOST_SLEW = 0.1;
/** Further out than this, the picture jumps instead of easing. */
const JUMP_S = 0.75;
const GAPS_KEPT = 64;
/** The worst few are left to extrapolation, so that one stall does not delay everything for seconds. */
const GAPS_FORGIVEN = 2;

/** Server times are seconds since the first snapshot. Local ones are seconds on any steady clock. */
export class Timeline {
  private newest: { wireMs: number; elapsedMs: number } | undefined;
  // These are local time less server time, so each includes the unknown offset between the two clocks.
  private lagS = 0;
  private wantedLagS = 0;
  /** For recent frames, the lag that would just have kept the picture from running dry before they came. */
  private needsS: number[] = [];

  constructor(private readonly snapshotRate: number) {}

  toServerTime(wireMs: number): number {
    return this.newest ? (this.newest.elapsedMs + aheadBy(wireMs, this.newest.wireMs)) / 1000 : 0;
  }

  toWireTime(timeS: number): number | undefined {
    return this.newest && (this.newest.wireMs + Math.round(timeS * 1000) - this.newest.elapsedMs) >>> 0;
  }

  /** A frame newer than any before has arrived. */
  onFrame(wireMs: number, nowS: number): void {
    if (!this.newest) {
      this.newest = { wireMs, elapsedMs: 0 };
      this.needsS = new Array<number>(GAPS_KEPT).fill(nowS + 1.5 / this.snapshotRate);
      this.lagS = this.wantedLagS = nowS + 1.5 / this.snapshotRate + MARGIN_S;
      return;
    }
    this.needsS = [...this.needsS.slice(1), nowS - this.newest.elapsedMs / 1000];
    this.newest = { wireMs, elapsedMs: this.newest.elapsedMs + aheadBy(wireMs, this.newest.wireMs) };
    const worstFirst = [...this.needsS].sort((a, b) => b - a);
    this.wantedLagS = (worstFirst[GAPS_FORGIVEN] ?? 0) + MARGIN_S;
  }

  /** Eases the delay toward what the network needs, by running the picture a little fast or slow. */
  advance(seconds: number): void {
    const change = this.wantedLagS - this.lagS;
    this.lagS += Math.abs(change) > JUMP_S ? change : clamp(change, -MOST_SLEW * seconds, MOST_SLEW * seconds);
  }

  /** The moment to draw: late enough that the snapshot after it has nearly always arrived. */
  renderTime(nowS: number): number {
    return nowS - this.lagS;
  }
}
