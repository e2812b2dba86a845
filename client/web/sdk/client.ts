// A session with a socket and a clock, which reconnects when it is dropped.

import { Emitter } from "./emitter.js";
import type { Reply } from "./generated/drover/v1/reply_pb.js";
import { GoodbyeReason } from "./generated/drover/v1/session_pb.js";
import type { Agent } from "./interpolation.js";
import { ProtocolError } from "./protocol.js";
import { type CommandInit, Session, type SessionEvents, type SessionOptions, type Statistics } from "./session.js";
import { openSocket, playUrl, type Socket } from "./socket.js";
import { clamp, type Vec2 } from "./vec2.js";
import type { World } from "./world.js";

export interface ClientOptions extends Omit<SessionOptions, "token"> {
  /** A join token. Tokens expire, so it may be a function, which is called before each try at connecting. */
  token?: string | (() => string | Promise<string>);
  /** True by default. */
  reconnect?: boolean;
}

/** Only "closed" is final. */
export type ClientState = "connecting" | "playing" | "reconnecting" | "closed";

export interface Problem {
  /** For a person. Show it as plain text. */
  readonly detail: string;
  /** Set if the server sent a Goodbye. */
  readonly reason?: GoodbyeReason;
}

export interface ClientEvents extends SessionEvents {
  /** The state has changed, or another attempt to connect has failed. */
  state: ClientState;
}

const MAX_SILENCE_S = 10;
const MIN_BACK_OFF_S = 0.25;
const MAX_BACK_OFF_S = 2;
const UPDATE_INTERVAL_MS = 16;

/**
 * The client does not reconnect after these: that would undo a kick, fail again, or oust the session that took over.
 */
const FINAL_REASONS: readonly (GoodbyeReason | undefined)[] = [
  GoodbyeReason.WRONG_VERSION,
  GoodbyeReason.BAD_MESSAGE,
  GoodbyeReason.MESSAGE_TOO_LARGE,
  GoodbyeReason.REPLACED,
  GoodbyeReason.NOT_OFFERED,
  GoodbyeReason.UNAUTHORIZED,
  GoodbyeReason.KICKED,
];

const clockS = (): number => performance.now() / 1000;

export class Client extends Emitter<ClientEvents> {
  readonly url: string;
  state: ClientState = "connecting";
  /** Why the last connection ended. Cleared when a new connection is welcomed. */
  problem: Problem | undefined;

  private socket: Socket | undefined;
  /** The newest session that was welcomed. It outlives its connection, so that there is still something to draw. */
  private session: Session | undefined;
  private heardS = 0;
  private backOffS = 0;
  private retry: ReturnType<typeof setTimeout> | undefined;
  private readonly ticker: ReturnType<typeof setInterval>;

  /** Starts to connect, and runs until `close`. The address is `HOST:PORT`, or a ws, wss, http or https URL. */
  constructor(
    address: string | URL,
    private readonly options: ClientOptions = {},
  ) {
    super();
    this.url = playUrl(address);
    this.ticker = setInterval(() => this.update(), UPDATE_INTERVAL_MS);
    void this.connect();
  }

  /** Nothing until the first welcome. */
  get world(): World | undefined {
    return this.session?.world;
  }

  /** Where the player should be drawn, or a spectator's camera. */
  get position(): Vec2 | undefined {
    return this.session?.position;
  }

  /** The statistics of the newest connection that was welcomed. */
  get statistics(): Readonly<Statistics> | undefined {
    return this.session?.statistics;
  }

  /** Resolves once the client is playing, and rejects if it closes first. */
  async ready(): Promise<World> {
    while (this.state !== "playing" || !this.world) {
      if (this.state === "closed") throw new Error(this.problem?.detail ?? "the client is closed");
      await new Promise<void>((resolve) => {
        const stop = this.on("state", () => {
          stop();
          resolve();
        });
      });
    }
    return this.world;
  }

  /** Every agent in view as it should be drawn now: the others interpolated, and the client's own player predicted. */
  agents(): Agent[] {
    this.update();
    return this.session?.agents(clockS()) ?? [];
  }

  /** Keeps the player moving at this velocity, or as near as its speed allows. */
  moveAt(velocity: Vec2): void {
    this.current()?.moveAt(velocity);
  }

  /** Has the player run straight to a place, and stop there. */
  moveTo(place: Vec2): void {
    this.current()?.moveTo(place);
  }

  /** Moves a spectator's camera. A radius of 0 leaves the radius unchanged. */
  lookAt(center: Vec2, radius = 0): void {
    this.current()?.lookAt(center, radius);
  }

  /** Does one of `world.actions`, aimed at a point as the agents are drawn now. */
  act(name: string, aim: Vec2): void {
    this.current()?.act(name, aim, clockS());
  }

  /** Needs `adminToken`. Rejects if the server refuses the command, or the connection ends before its reply. */
  command(command: CommandInit): Promise<Reply> {
    return new Promise((resolve, reject) => {
      const id = this.current()?.command(command);
      if (id === undefined) throw new Error(`cannot send a command while ${this.state}`);
      const settle = (outcome: Reply | Error): void => {
        for (const stop of stops) stop();
        if (outcome instanceof Error) reject(outcome);
        else resolve(outcome);
      };
      const stops = [
        this.on("reply", (reply) => {
          if (reply.id === id) settle(reply.error ? new Error(reply.error) : reply);
        }),
        this.on("state", () => settle(new Error("the connection ended before the command's reply"))),
      ];
    });
  }

  /** Gives up the player, and stops for good. */
  close(): void {
    if (this.state === "playing") this.session?.leave();
    if (this.state !== "closed") this.disconnect(undefined, false);
  }

  /** The session, updated to the present so that a new move is not applied to time that has already passed. */
  private current(): Session | undefined {
    this.update();
    return this.state === "playing" ? this.session : undefined;
  }

  private update(): void {
    if (!this.socket) return;
    if (clockS() - this.heardS > MAX_SILENCE_S) this.drop({ detail: "the server is not answering" });
    else if (this.state === "playing") this.session?.update(clockS());
  }

  private async connect(): Promise<void> {
    const { token: source } = this.options;
    try {
      const token = await (typeof source === "function" ? source() : source);
      const resumeSecret = this.session?.resumeSecret ?? this.options.resumeSecret;
      if (this.state !== "closed") this.open({ ...this.options, token, resumeSecret });
    } catch (error) {
      if (this.state !== "closed") this.drop({ detail: error instanceof Error ? error.message : String(error) });
    }
  }

  private open(options: SessionOptions): void {
    let session: Session | undefined;
    this.heardS = clockS();
    const socket = openSocket(this.url, {
      opened: () => {
        session = new Session(options, {
          send: (bytes) => socket.send(bytes),
          emit: (name, payload) => {
            if (name === "welcome" && this.state !== "playing") this.onJoined(session);
            this.emit(name, payload as ClientEvents[typeof name]);
          },
        });
      },
      received: (bytes) => session && this.receive(session, bytes),
      closed: (cause) => {
        // If the server said that it was shutting down, that explains the failure better than the socket does.
        const known = this.problem?.reason === GoodbyeReason.SHUTTING_DOWN ? this.problem : undefined;
        const what = session ? "the connection was lost" : `cannot connect to ${this.url}`;
        this.drop(known ?? { detail: cause ? `${what}: ${cause}` : what });
      },
    });
    this.socket = socket;
  }

  private receive(session: Session, bytes: Uint8Array): void {
    this.heardS = clockS();
    try {
      session.receive(bytes, this.heardS);
    } catch (error) {
      if (!(error instanceof ProtocolError)) throw error;
      this.drop({ detail: error.message });
    }
    if (session.goodbye) this.drop({ detail: session.goodbye.detail, reason: session.goodbye.reason });
    this.update(); // a hidden tab's timers all but stop, and its snapshots must still be acknowledged
  }

  private onJoined(session: Session | undefined): void {
    this.session = session;
    this.problem = undefined;
    this.backOffS = 0;
    this.state = "playing";
    this.emit("state", this.state);
  }

  private drop(problem: Problem): void {
    this.disconnect(problem, this.options.reconnect !== false && !FINAL_REASONS.includes(problem.reason));
  }

  private disconnect(problem: Problem | undefined, again: boolean): void {
    this.socket?.close();
    this.socket = undefined;
    this.problem = problem;
    clearTimeout(this.retry);
    if (again) {
      this.backOffS = clamp(2 * this.backOffS, MIN_BACK_OFF_S, MAX_BACK_OFF_S);
      // The delay is randomised, so that a restarted server's clients do not all come back in one tick.
      this.retry = setTimeout(() => void this.connect(), 1000 * this.backOffS * (0.5 + Math.random()));
    } else {
      clearInterval(this.ticker);
    }
    this.state = again ? "reconnecting" : "closed";
    this.emit("state", this.state);
  }
}
