// The page's client, and how one client takes over from another without costing the person their player.
//
// A new name, token or role needs a new client. That client is a candidate, and the current client plays on until the
// server has welcomed the candidate. If the server refuses the candidate, nothing has changed.

import { Emitter } from "../sdk/emitter.js";
import { Client, GoodbyeReason, type Problem } from "../sdk/index.js";
import { DEFAULT_NAME, type Identity } from "./identity.js";
import type { SavedPlayer } from "./saved_player.js";

interface Attempt {
  readonly identity: Identity;
  readonly client: Client;
  /** The secret of the player that the client was started to resume. */
  readonly resumeSecret: Uint8Array | undefined;
  /** Added to the client's own count of catches, to give the count for the present player. */
  catchOffset: number;
}

export interface ConnectionEvents {
  /** A client has been made. It has no world until it is the current client. */
  created: Client;
  /** A client has become the current one. */
  adopted: Identity;
  /** The current client has been adopted or welcomed, or its state has changed. */
  changed: { client: Client; identity: Identity };
  /** A candidate has failed, and the current client goes on. */
  refused: { identity: Identity; problem: Problem };
}

/** Whether the WebSocket never opened, so that the server cannot have heard the Hello. */
export const failedToOpen = ({ reason, detail }: Problem): boolean =>
  reason === undefined && detail.startsWith("cannot connect");

export class Connection extends Emitter<ConnectionEvents> {
  private current: Attempt | undefined;
  private candidate: Attempt | undefined;

  /** `saved` is the player from before a reload. */
  constructor(
    private readonly address: URL,
    private readonly saved: SavedPlayer | undefined,
  ) {
    super();
  }

  get client(): Client | undefined {
    return this.current?.client;
  }

  /** How often the player has been caught, under this client and earlier ones. */
  get catches(): number {
    if (!this.current) return this.saved?.catches ?? 0;
    return this.current.catchOffset + (this.current.client.statistics?.catches ?? 0);
  }

  /** What another client needs to resume the player. Nothing for a spectator, or after a final refusal. */
  get player(): SavedPlayer | undefined {
    if (!this.current) return this.saved;
    const { client, identity } = this.current;
    if (client.state === "closed" && client.problem) return undefined;
    const resumeSecret = client.world ? client.resumeSecret : this.current.resumeSecret;
    return resumeSecret?.length ? { resumeSecret, token: identity.token, catches: this.catches } : undefined;
  }

  /** Does nothing if the current client has this identity already, and has not stopped. */
  join(identity: Identity): void {
    if (!this.candidate && this.isJoinedAs(identity)) return;
    this.dropCandidate();
    const { player } = this;
    const resumeSecret = !identity.spectator && player?.token === identity.token ? player.resumeSecret : undefined;
    const client = new Client(this.address, { ...identity, name: identity.name || DEFAULT_NAME, resumeSecret });
    const attempt: Attempt = { identity, client, resumeSecret, catchOffset: 0 };
    this.candidate = attempt;
    client.on("welcome", ({ resumed }) => this.onWelcome(attempt, resumed));
    client.on("state", () => this.onChange(attempt));
    client.on("stalled", () => this.onChange(attempt));
    this.emit("created", client);
    this.judgeCandidate();
  }

  /** Disconnects, and leaves the player for a later client to resume. */
  suspend(): void {
    this.dropCandidate();
    this.current?.client.suspend();
  }

  private isJoinedAs({ name, token, spectator }: Identity): boolean {
    if (!this.current || this.current.client.state === "closed") return false;
    const { identity, client } = this.current;
    const watching = client.world ? client.world.playerId === 0 : identity.spectator;
    return name === identity.name && token === identity.token && spectator === watching;
  }

  private onWelcome(attempt: Attempt, resumed: boolean): void {
    if (attempt === this.candidate) {
      this.adopt(attempt, resumed);
      return;
    }
    if (!resumed) attempt.catchOffset = -(attempt.client.statistics?.catches ?? 0);
    this.onChange(attempt);
  }

  private onChange(attempt: Attempt): void {
    // This comes first, so that the REPLACED that a candidate causes is never shown to the person.
    this.judgeCandidate();
    if (attempt === this.current) this.emit("changed", attempt);
  }

  /** Adopts or drops a candidate that has not been welcomed, if there is no reason to wait for its Welcome. */
  private judgeCandidate(): void {
    const { candidate } = this;
    if (!candidate || candidate.client.state === "playing") return;
    const { identity, client } = candidate;
    const { problem } = client;
    const resumes = candidate.resumeSecret !== undefined;
    if (!this.shouldKeepCurrent(resumes, problem)) {
      this.adopt(candidate, resumes);
    } else if (problem && (!resumes || client.state === "closed" || failedToOpen(problem))) {
      // After any other problem, a resume may have taken the player already, and has to go on trying.
      this.dropCandidate();
      this.emit("refused", { identity, problem });
    }
  }

  private shouldKeepCurrent(candidateResumes: boolean, candidateProblem: Problem | undefined): boolean {
    const { client } = this;
    if (!client?.world || client.state === "closed") return false;
    // Two clients that both try to resume one player would oust each other.
    if (candidateResumes) return client.state === "playing" && !client.stalled;
    // A spectator has no player to lose, and may hold the very place that the candidate needs.
    return client.world.playerId !== 0 || candidateProblem?.reason !== GoodbyeReason.SERVER_FULL;
  }

  private adopt(attempt: Attempt, samePlayer: boolean): void {
    const previous = this.client;
    attempt.catchOffset = samePlayer ? this.catches : 0;
    this.current = attempt;
    this.candidate = undefined;
    if (samePlayer) previous?.suspend();
    else previous?.close();
    this.emit("adopted", attempt.identity);
    this.emit("changed", attempt);
  }

  private dropCandidate(): void {
    const { candidate } = this;
    this.candidate = undefined;
    candidate?.client.suspend();
  }
}
