// Estimates the server's clock, and chooses how far behind that clock the client draws. The overview is in
// client/sdk/timeline.h.

import { aheadBy } from "./protocol.js";
import { clamp } from "./vec2.js";

const MARGIN_S = 0.01;
const MAX_SLEW = 0.1;
/** A frame that is later than this is part of a hitch, and a lag that is further than this from its target jumps. */
const HITCH_S = 0.4;
/** How long a change in the link must last before it is believed. */
const SETTLING_S = 0.5;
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
  private arrivals: "onTime" | "catchingUp" | "lateForGood" = "onTime";
  /** The least transit time while catching up, and when that was seen. */
  private lastGain = { transitS: 0, atS: 0 };
  private earlySinceS: number | undefined;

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
    const requiredLagS = nowS - this.newest.elapsedMs / 1000;
    this.newest = { wireMs, elapsedMs: this.newest.elapsedMs + aheadBy(wireMs, this.newest.wireMs) };
    this.watchForHitch(requiredLagS, nowS - this.newest.elapsedMs / 1000, nowS);
    this.watchForQuickerLink(requiredLagS, nowS);
    if (this.arrivals === "catchingUp") return;

    this.requiredLagsS = [...this.requiredLagsS.slice(1), requiredLagS];
    const worstFirst = [...this.requiredLagsS].sort((a, b) => b - a);
    this.wantedLagS = (worstFirst[OUTLIERS_IGNORED] ?? 0) + MARGIN_S;
  }

  /** Eases the delay toward what the network needs, by running the picture a little fast or slow. */
  advance(seconds: number): void {
    const change = this.wantedLagS - this.lagS;
    this.lagS += Math.abs(change) > HITCH_S ? change : clamp(change, -MAX_SLEW * seconds, MAX_SLEW * seconds);
  }

  /** The moment to draw: late enough that the snapshot after it has nearly always arrived. */
  renderTime(nowS: number): number {
    return nowS - this.lagS;
  }

  private watchForHitch(requiredLagS: number, transitS: number, nowS: number): void {
    if (requiredLagS <= this.wantedLagS) {
      this.arrivals = "onTime";
      return;
    }
    const begins = this.arrivals === "onTime" && requiredLagS > this.wantedLagS + HITCH_S;
    const gains = this.arrivals === "catchingUp" && transitS < this.lastGain.transitS - MARGIN_S;
    if (begins || gains) {
      this.arrivals = "catchingUp";
      this.lastGain = { transitS, atS: nowS };
    } else if (this.arrivals === "catchingUp" && nowS - this.lastGain.atS > SETTLING_S) {
      this.arrivals = "lateForGood";
    }
  }

  private watchForQuickerLink(requiredLagS: number, nowS: number): void {
    if (requiredLagS > this.wantedLagS - HITCH_S) {
      this.earlySinceS = undefined;
      return;
    }
    this.earlySinceS ??= nowS;
    if (nowS - this.earlySinceS < SETTLING_S) return;
    this.requiredLagsS.fill(requiredLagS);
    this.lagS = requiredLagS + MARGIN_S;
    this.earlySinceS = undefined;
  }
}
