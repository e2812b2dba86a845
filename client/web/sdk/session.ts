// One connection's worth of the protocol. Bytes and times go in and bytes come out; it has no socket and no clock.

import { create, fromBinary, type MessageInitShape, toBinary } from "@bufbuild/protobuf";
import { encodeData, type GameEvent, MAX_ACTION_DATA_BYTES, toGameEvent } from "./game_data.js";
import type { CommandSchema } from "./generated/drover/v1/command_pb.js";
import type { Contact, Event } from "./generated/drover/v1/event_pb.js";
import { ClientMessageSchema, type ServerMessage, ServerMessageSchema } from "./generated/drover/v1/messages_pb.js";
import type { Reply } from "./generated/drover/v1/reply_pb.js";
import { Encoding, type Goodbye, type Pong, type Welcome } from "./generated/drover/v1/session_pb.js";
import type { PlayerMotion, Snapshot } from "./generated/drover/v1/snapshot_pb.js";
import { type Agent, agentsAt, tickAt, toAgent } from "./interpolation.js";
import { type Motion, Prediction, USUAL_MOTION } from "./prediction.js";
import { aheadBy, PROTOCOL_VERSION, ProtocolError } from "./protocol.js";
import { Replica } from "./replica.js";
import { StallDetector } from "./stall_detector.js";
import { Timeline } from "./timeline.js";
import { checked, length, scale, truncate, type Vec2, ZERO } from "./vec2.js";
import { World } from "./world.js";

export interface SessionOptions {
  /** At most 64 bytes of UTF-8. */
  name?: string;
  /** A join token, for a server that asks for one. */
  token?: string;
  /** Lets the session send commands. */
  adminToken?: string;
  /** A spectator has a camera and no body. */
  spectator?: boolean;
  /** From an earlier session, to get its player back. The player takes the new `name`. */
  resumeSecret?: Uint8Array;
  /** Without a `resumeSecret`: 16 random bytes, the same in each try, so that a lost Welcome leaves no second body. */
  joinKey?: Uint8Array;
}

export interface SessionEvents {
  /** The first Welcome, or a later one: the server has replaced its world. */
  welcome: { world: World; resumed: boolean };
  /** The first part of a new frame has been applied. */
  snapshot: Snapshot;
  /** An agent has left the view, or died. `agent` is its last known state. */
  removed: { agent: Agent; died: boolean };
  /** The client's own player has been caught. */
  contact: Contact;
  /** For a person. Show it as plain text. */
  message: string;
  /** An event that the game's script has named. These come reliably and in order, ahead of what is drawn. */
  custom: GameEvent;
  /** Every event, including those also emitted as `contact`, `message` and `custom`. */
  event: Event;
  reply: Reply;
  /** The server has stopped taking inputs, or has started again. */
  stalled: boolean;
}

/** What a session needs of its owner. */
export interface SessionPort {
  send(bytes: Uint8Array): void;
  emit<Name extends keyof SessionEvents>(name: Name, payload: SessionEvents[Name]): void;
}

export interface Statistics {
  /** 0 until the first pong. */
  roundTripS: number;
  bytesIn: number;
  bytesOut: number;
  snapshots: number;
  /** Times that the server put the player elsewhere than predicted. */
  corrections: number;
  /** A Client counts on when it gets the same player back. */
  catches: number;
}

export type CommandInit = MessageInitShape<typeof CommandSchema>;

interface Epoch {
  readonly world: World;
  readonly replica: Replica;
  readonly timeline: Timeline;
  readonly prediction: Prediction;
  readonly stallDetector: StallDetector;
  teleports: number;
  /** The last input that a snapshot has acknowledged. */
  acknowledged: number;
}

const INPUT_INTERVAL_S = 1 / 60;
/** A stalled client sends just enough to learn when the stall is over. */
const STALLED_INPUT_INTERVAL_S = 0.2;
const PING_INTERVAL_S = 1;
const PONGS_KEPT = 3;
/** No server sends a PlayerMotion with a larger number. */
const MAX_MOTION_NUMBER = 1e7;

/** Times are seconds on any steady clock. */
export class Session {
  readonly statistics: Statistics = {
    roundTripS: 0,
    bytesIn: 0,
    bytesOut: 0,
    snapshots: 0,
    corrections: 0,
    catches: 0,
  };
  resumeSecret: Uint8Array | undefined;
  goodbye: Goodbye | undefined;
  /** Whether the server has stopped taking inputs, as of the last update. The player then stands still. */
  stalled = false;

  private epoch: Epoch | undefined;
  private wish: { velocity: Vec2 } | { destination: Vec2 } = { velocity: ZERO };
  /** The way that the player last moved, and the way that `face` has turned it. */
  private heading = 0;
  private facing: number | undefined;
  private camera = { center: ZERO, radius: 0 };
  private sequence = 0;
  private owesAck = false;
  private lastCommand = 0;
  private updatedS = 0;
  private nextInputS = 0;
  private nextPingS = 0;
  private roundTripsS: number[] = [];

  /** Sends the Hello. */
  constructor(
    { name, token, adminToken, spectator, resumeSecret, joinKey }: SessionOptions,
    private readonly port: SessionPort,
  ) {
    this.resumeSecret = resumeSecret;
    const terms = {
      protocolVersion: PROTOCOL_VERSION,
      encodings: [Encoding.COMPACT],
      resumable: true,
      names: true,
      obstacleChanges: true,
    };
    const hello = { ...terms, name, token, adminToken, spectator, resumeSecret, joinKey };
    this.send({ body: { case: "hello", value: hello } });
  }

  /** Nothing until the first Welcome. */
  get world(): World | undefined {
    return this.epoch?.world;
  }

  /** Where the player should be drawn, or a spectator's camera. */
  get position(): Vec2 {
    return this.epoch?.world.playerId ? this.epoch.prediction.shownPosition : this.camera.center;
  }

  /** What the game's `set_speed` multiplies the player's speed by. */
  get speedScale(): number {
    return this.epoch?.prediction.motion.speedScale ?? 1;
  }

  /** When a message last made the round trip to the server. Nothing until the first Welcome. */
  get answeredS(): number | undefined {
    return this.epoch?.stallDetector.answeredS;
  }

  /** Takes one binary message. After a ProtocolError, start a new session. */
  receive(bytes: Uint8Array, nowS: number): void {
    this.statistics.bytesIn += bytes.length;
    const { body } = parse(bytes);
    if (body.case === "welcome") this.onWelcome(body.value, nowS);
    else if (body.case === "goodbye") this.goodbye = body.value;
    else if (this.epoch) this.onWorldMessage(this.epoch, body, nowS);
  }

  /** Moves the player, and sends what is due. Call it at least once a frame. */
  update(nowS: number): void {
    if (!this.epoch || this.goodbye) return;
    const { world, timeline, stallDetector } = this.epoch;
    const wasStalled = this.stalled;
    this.stalled = stallDetector.isStalled(nowS);
    const seconds = Math.max(nowS - this.updatedS, 0);
    this.updatedS += seconds;
    timeline.advance(seconds);
    world.arena.setTime(this.drawnTick(nowS) / world.tickRate);
    if (world.playerId !== 0) this.movePlayer(this.epoch, seconds);
    if (nowS >= this.nextInputS) {
      const intervalS = this.stalled ? STALLED_INPUT_INTERVAL_S : INPUT_INTERVAL_S;
      this.nextInputS = Math.max(this.nextInputS + intervalS, nowS + intervalS / 2);
      this.sendInput(this.epoch, nowS);
    }
    if (nowS >= this.nextPingS) {
      this.nextPingS = nowS + PING_INTERVAL_S;
      this.send({ body: { case: "ping", value: { stamp: stampOf(nowS) } } });
    }
    if (this.stalled !== wasStalled) this.port.emit("stalled", this.stalled);
  }

  /** Every agent in view as it should be drawn: the others interpolated, and the client's own player predicted. */
  agents(nowS: number): Agent[] {
    if (!this.epoch) return [];
    const { world, replica, timeline } = this.epoch;
    const agents = agentsAt(replica, timeline.renderTime(nowS), world.timeRate);
    if (world.playerId === 0) return agents;
    const { x, y } = this.position;
    const own = agents.find(({ id }) => id === world.playerId);
    const heading = this.facing ?? this.heading;
    if (own) Object.assign(own, { x, y, heading });
    else agents.push({ id: world.playerId, kind: 0, x, y, vx: 0, vy: 0, heading });
    return agents;
  }

  /** The world's tick that `agents` shows, with a fraction. */
  drawnTick(nowS: number): number {
    if (!this.epoch) return 0;
    const { world, replica, timeline } = this.epoch;
    return tickAt(replica, timeline.renderTime(nowS), world.timeRate);
  }

  /** Keeps the player moving at this velocity, or as near as its speed allows. */
  moveAt(velocity: Vec2): void {
    this.wish = { velocity: checked(velocity, "a velocity") };
  }

  /** Has the player run straight to a place, and stop there. */
  moveTo(place: Vec2): void {
    this.wish = { destination: checked(place, "a place") };
  }

  /** Has the player face this way, in radians, or with `undefined` the way that it moves. */
  face(heading: number | undefined): void {
    if (heading !== undefined && !Number.isFinite(Math.fround(heading))) {
      throw new RangeError(`a heading must be finite, and is ${heading}`);
    }
    this.facing = heading;
  }

  /** Moves a spectator's camera. A radius of 0 leaves the radius unchanged. */
  lookAt(center: Vec2, radius = 0): void {
    if (!(radius >= 0)) throw new RangeError(`a camera's radius must be 0 or more, and is ${radius}`);
    this.camera = { center: checked(center, "a camera's centre"), radius };
  }

  /** Does one of the world's actions, aimed at a point as the agents are drawn now. `data` is sent as JSON. */
  act(name: string, aim: Vec2, nowS: number, data?: unknown): void {
    if (!this.epoch?.world.playerId) return;
    const { world, timeline } = this.epoch;
    const known = world.actions.map((action) => action.name);
    if (!known.includes(name)) throw new RangeError(`this world has no action "${name}"; it has [${known.join(", ")}]`);
    const seenTimeMs = timeline.toWireTime(timeline.renderTime(nowS));
    const json = encodeData(data, MAX_ACTION_DATA_BYTES);
    const action = { name, aim: checked(aim, "an aim"), data: json, seenTimeMs, epoch: world.epoch };
    if (this.stalled) return; // the action would take effect seconds after it was meant
    this.sendInput(this.epoch, nowS); // the server must first hear where the player now stands
    this.send({ body: { case: "action", value: action } });
  }

  /** For an admin. Returns the id that the reply will have. */
  command(command: CommandInit): number {
    this.send({ body: { case: "command", value: { ...command, id: ++this.lastCommand } } });
    return this.lastCommand;
  }

  /** Starts a replay that has reached its end once more, for all who watch it. */
  watchAgain(): void {
    this.send({ body: { case: "watchAgain", value: {} } });
  }

  /** Gives up the player for good. */
  leave(): void {
    this.send({ body: { case: "leave", value: {} } });
    this.resumeSecret = undefined;
  }

  private onWelcome(welcome: Welcome, nowS: number): void {
    const world = new World(welcome);
    const { x, y } = welcome.position ?? ZERO;
    this.epoch = {
      world,
      replica: new Replica(world.tickRate),
      timeline: new Timeline(world.snapshotRate),
      prediction: new Prediction(world, { x, y }),
      stallDetector: new StallDetector(world.snapshotRate, nowS),
      teleports: 0,
      acknowledged: this.sequence,
    };
    this.resumeSecret = welcome.resumeSecret;
    this.camera = { center: { x, y }, radius: 0 };
    if ("destination" in this.wish) this.wish = { velocity: ZERO };
    this.updatedS = this.nextInputS = this.nextPingS = nowS;
    this.port.emit("welcome", { world, resumed: welcome.resumed });
  }

  private onWorldMessage(epoch: Epoch, body: ServerMessage["body"], nowS: number): void {
    const { world } = epoch;
    if (body.case === "snapshot") this.onSnapshot(epoch, body.value, nowS);
    else if (body.case === "event") this.onEvent(world, body.value);
    else if (body.case === "pong") this.onPong(body.value, nowS);
    else if (body.case === "details") world.applyDetails(body.value);
    else if (body.case === "roster") world.applyRoster(body.value);
    else if (body.case === "kinds") world.applyKinds(body.value);
    else if (body.case === "pace") world.pace = body.value;
    else if (body.case === "obstacles") world.arena.applyObstacles(body.value);
    else if (body.case === "obstacleChanges") world.arena.applyChanges(body.value);
    else if (body.case === "reply") this.port.emit("reply", body.value);
  }

  private onSnapshot(epoch: Epoch, snapshot: Snapshot, nowS: number): void {
    const { world, replica, timeline } = epoch;
    if (snapshot.epoch !== world.epoch || snapshot.kindCount > world.kinds.length) return;
    const newest = replica.newest;
    const removals = replica.apply(snapshot, timeline.toServerTime(snapshot.timeMs), world.kinds.length) ?? [];
    this.owesAck = true;
    if (replica.newest !== newest) {
      this.statistics.snapshots++;
      timeline.onFrame(snapshot.timeMs, nowS);
      this.reconcile(epoch, snapshot, nowS);
      this.port.emit("snapshot", snapshot);
    }
    for (const { state, died } of removals) this.port.emit("removed", { agent: toAgent(state), died });
  }

  private reconcile(epoch: Epoch, { inputSequence, playerPosition, teleports, motion }: Snapshot, nowS: number): void {
    if (aheadBy(inputSequence, epoch.acknowledged) > 0) {
      epoch.acknowledged = inputSequence;
      epoch.stallDetector.onProgress(nowS, inputSequence !== this.sequence);
    }
    if (epoch.world.playerId === 0) return;
    const { x, y } = playerPosition ?? ZERO;
    epoch.prediction.setMotion(readMotion(motion));
    if (teleports !== epoch.teleports) {
      epoch.teleports = teleports;
      epoch.prediction.restartAt({ x, y });
      if ("destination" in this.wish) this.wish = { velocity: ZERO };
    } else if (epoch.prediction.reconcile(inputSequence, { x, y })) {
      this.statistics.corrections++;
    }
  }

  private onEvent(world: World, event: Event): void {
    const { what } = event;
    if (what.case === "contact" && what.value.playerId === world.playerId) {
      this.statistics.catches += 1 + what.value.untold;
      this.port.emit("contact", what.value);
    }
    if (what.case === "message") this.port.emit("message", what.value.text);
    if (what.case === "custom") this.port.emit("custom", toGameEvent(what.value, event.tick));
    this.port.emit("event", event);
  }

  private onPong({ stamp, heldUs }: Pong, nowS: number): void {
    this.epoch?.stallDetector.onPong(nowS);
    const sampleS = Math.max(aheadBy(stampOf(nowS), stamp) - heldUs, 1) / 1e6;
    // The least of the last few, since a pong that waited behind a busy page says nothing of the network.
    this.roundTripsS = [...this.roundTripsS.slice(1 - PONGS_KEPT), sampleS];
    this.statistics.roundTripS = Math.min(...this.roundTripsS);
  }

  private movePlayer({ world, prediction }: Epoch, seconds: number): void {
    const timeRate = this.stalled ? 0 : world.timeRate;
    const wish =
      "destination" in this.wish
        ? world.arena.offset(prediction.position, this.wish.destination)
        : scale(truncate(this.wish.velocity, prediction.maxSpeed), seconds * timeRate);
    prediction.advance(wish, seconds, timeRate);
    if (length(wish) > 1e-3) this.heading = Math.atan2(wish.y, wish.x);
  }

  private sendInput({ world, replica, prediction, stallDetector, teleports }: Epoch, nowS: number): void {
    const { epoch, playerId } = world;
    const sequence = (this.sequence + 1) >>> 0;
    this.sequence = sequence;
    const position = playerId === 0 ? this.camera.center : prediction.commit(sequence);
    const viewRadius = Math.min(this.camera.radius, world.viewRadius);
    const ack = this.owesAck ? replica.acknowledgement() : undefined;
    this.owesAck = false;
    const { pushed } = prediction.motion;
    stallDetector.onInputSent(nowS);
    this.send({
      body: {
        case: "input",
        value: { sequence, epoch, position, viewRadius, teleports, pushed, heading: this.facing },
      },
      ack: ack && { ...ack, epoch },
    });
  }

  private send(message: MessageInitShape<typeof ClientMessageSchema>): void {
    const bytes = toBinary(ClientMessageSchema, create(ClientMessageSchema, message));
    this.statistics.bytesOut += bytes.length;
    this.port.send(bytes);
  }
}

/** The usual motion, if the snapshot has none or one that no server would send. */
function readMotion(motion: PlayerMotion | undefined): Motion {
  if (!motion) return USUAL_MOTION;
  const { speedScale, fadeTime, pushed = ZERO, knock = ZERO } = motion;
  const numbers = [speedScale, fadeTime, pushed.x, pushed.y, knock.x, knock.y];
  if (speedScale < 0 || !numbers.every((number) => Math.abs(number) <= MAX_MOTION_NUMBER)) return USUAL_MOTION;
  return { speedScale, pushed: { x: pushed.x, y: pushed.y }, knock, fadeTimeS: fadeTime };
}

function stampOf(nowS: number): number {
  return Math.round(nowS * 1e6) >>> 0;
}

function parse(bytes: Uint8Array): ServerMessage {
  try {
    return fromBinary(ServerMessageSchema, bytes);
  } catch (cause) {
    throw new ProtocolError("got bytes that are not a drover.v1.ServerMessage", { cause });
  }
}
