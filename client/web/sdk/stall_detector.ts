// Notices that the server has stopped taking a client's inputs, whichever direction of the link has failed.

/** The first input gets this much longer, since the round trip is not known yet. */
const FIRST_GRACE_S = 1.5;

export class StallDetector {
  /** When a message last made the round trip. A server whose world is slow still answers pings. */
  answeredS: number;

  private readonly patienceS: number;
  private progressedS: number;
  private waitingSinceS = Infinity;

  /** Starts at a Welcome. */
  constructor(snapshotRate: number, nowS: number) {
    this.patienceS = Math.max(1, 1.5 / snapshotRate);
    this.progressedS = nowS + FIRST_GRACE_S;
    this.answeredS = nowS;
  }

  onInputSent(nowS: number): void {
    this.waitingSinceS = Math.min(this.waitingSinceS, nowS);
  }

  /** A snapshot has acknowledged another input. */
  onProgress(nowS: number, hasMorePending: boolean): void {
    this.progressedS = this.answeredS = nowS;
    this.waitingSinceS = hasMorePending ? nowS : Infinity;
  }

  onPong(nowS: number): void {
    this.answeredS = nowS;
  }

  isStalled(nowS: number): boolean {
    return nowS - this.patienceS > Math.max(this.progressedS, this.waitingSinceS);
  }
}
