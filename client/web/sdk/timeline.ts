// Estimates the server's clock, and chooses how far behind that clock the client draws. The overview is in
// client/sdk/timeline.h.

import { aheadBy } from "./protocol.js";
import { clamp } from "./vec2.js";

const MARGIN_S = 0.01;
const MAX_SLEW = 0.1;
/** A lag that is further than this from its target jumps there instead of easing. */
const JUMP_S = 0.75;
const GAPS_KEPT = 64;
/** The worst few gaps are left to extrapolation, so that one stall does not delay everything for seconds. */
const OUTLIERS_IGNORED = 2;

/** Server times are seconds since the first snapshot. Local ones are seconds on any steady clock. */
export class Timeline {
  private newest: { wireMs: number; elapsedMs: number } | undefined;
  // These are local time less server time, so each includes the unknown offset between the two clocks.
  private lagS = 0;
  private wantedLagS = 0;
  /** For each recent frame, the least lag at which the frame would have arrived before it was needed. */
  private requiredLagsS: number[] = [];

  constructor(private readonly snapshotRate: number) {}

  toServerTime(wireMs: number): number {
    return this.newest ? (this.newest.elapsedMs + aheadBy(wireMs, this.newest.wireMs)) / 1000 : 0;
  }

  toWireTime(timeS: number): number | undefined {
    return this.newest && (this.newest.wireMs + Math.round(timeS * 1000) - this.newest.elapsedMs) >>> 0;
  }

  /** Call this when a frame arrives that is newer than all earlier frames. */
  onFrame(wireMs: number, nowS: number): void {
    if (!this.newest) {
      this.newest = { wireMs, elapsedMs: 0 };
      this.requiredLagsS = new Array<number>(GAPS_KEPT).fill(nowS + 1.5 / this.snapshotRate);
      this.lagS = this.wantedLagS = nowS + 1.5 / this.snapshotRate + MARGIN_S;
      return;
    }
    this.requiredLagsS = [...this.requiredLagsS.slice(1), nowS - this.newest.elapsedMs / 1000];
    this.newest = { wireMs, elapsedMs: this.newest.elapsedMs + aheadBy(wireMs, this.newest.wireMs) };
    const worstFirst = [...this.requiredLagsS].sort((a, b) => b - a);
    this.wantedLagS = (worstFirst[OUTLIERS_IGNORED] ?? 0) + MARGIN_S;
  }

  /** Eases the delay toward what the network needs, by running the picture a little fast or slow. */
  advance(seconds: number): void {
    const change = this.wantedLagS - this.lagS;
    this.lagS += Math.abs(change) > JUMP_S ? change : clamp(change, -MAX_SLEW * seconds, MAX_SLEW * seconds);
  }

  /** The moment to draw: late enough that the snapshot after it has nearly always arrived. */
  renderTime(nowS: number): number {
    return nowS - this.lagS;
  }
}
