// The Stream workload on Colyseus's serializer, with a view for each client, called as its rooms call it.

import assert from "node:assert/strict";
import { Decoder, Encoder, schema, StateView, t } from "@colyseus/schema";
import { cpuNs, report, simulate } from "./workload.js";

const SNAPSHOT_RATE = 20;
const TICKS_PER_SNAPSHOT = 3;
/** Untimed: the joins, and the compiler's warming up. */
const WARM_UP_FRAMES = 20;
const VIEW_RADIUS = 45;
const LEAVING_RADIUS = 1.05 * VIEW_RADIUS;
const PLAYER_SPEED = 8;
const STEPS_PER_METER = 64;
/** As Drover's, and 9 m/s fits one byte. */
const STEPS_PER_METER_PER_S = 8;

const Agent = schema({ x: t.uint16(), y: t.uint16(), vx: t.int8(), vy: t.int8() }, "Agent");
const State = schema({ agents: t.map(Agent).view() }, "State");
Encoder.BUFFER_SIZE = 8 << 20; // so that it never has to grow and start again

const modulo = (value, period) => value - period * Math.floor(value / period);

/** Colyseus leaves it to the game to say who sees what. This is a grid, with Drover's margin for leaving. */
class Interest {
  constructor({ x, y }, side) {
    Object.assign(this, { x, y, across: Math.floor(side / (VIEW_RADIUS / 2)) });
    this.cellSize = side / this.across;
    this.cells = Array.from({ length: this.across ** 2 }, () => []);
    x.forEach((_, i) => this.cells[this.indexOf(y[i]) * this.across + this.indexOf(x[i])].push(i));
  }

  indexOf(meters) {
    return Math.min(Math.max(Math.floor(meters / this.cellSize), 0), this.across - 1);
  }

  /** Brings a client's `seen` up to date, and notes the changes in `entered` and `left`. */
  follow(client) {
    const { x, y, isSeen } = client;
    const within = (i, radius) => (this.x[i] - x) ** 2 + (this.y[i] - y) ** 2 <= radius ** 2;
    const seen = [];
    client.left = [];
    client.entered = [];
    for (const i of client.seen) (within(i, LEAVING_RADIUS) ? seen : client.left).push(i);
    for (let row = this.indexOf(y - VIEW_RADIUS); row <= this.indexOf(y + VIEW_RADIUS); row++) {
      for (let column = this.indexOf(x - VIEW_RADIUS); column <= this.indexOf(x + VIEW_RADIUS); column++) {
        for (const i of this.cells[row * this.across + column]) {
          if (!isSeen[i] && within(i, VIEW_RADIUS)) client.entered.push(i);
        }
      }
    }
    for (const i of client.left) isSeen[i] = 0;
    for (const i of client.entered) isSeen[i] = 1;
    client.seen = seen.concat(client.entered);
  }
}

class Room {
  state = new State();
  encoder = new Encoder(this.state);

  constructor(agents, clients) {
    this.agents = Array.from({ length: agents }, () => new Agent());
    this.agents.forEach((agent, i) => this.state.agents.set(String(i), agent));
    this.clients = Array.from({ length: clients }, () => ({
      view: new StateView(),
      seen: [],
      isSeen: new Uint8Array(agents),
    }));
  }

  /** Players start evenly spread, and each runs straight on in a direction of its own. */
  movePlayers(seconds, side) {
    this.clients.forEach((client, i) => {
      client.x = modulo(side * 0.7548777 * i + PLAYER_SPEED * seconds * Math.cos(i), side);
      client.y = modulo(side * 0.5698403 * i + PLAYER_SPEED * seconds * Math.sin(i), side);
    });
  }

  /** Returns each client's patch. The first byte of each is left for the room's message type. */
  serialize({ x, y, vx, vy }) {
    const { agents, clients, encoder } = this;
    agents.forEach((agent, i) => {
      agent.x = Math.round(x[i] * STEPS_PER_METER);
      agent.y = Math.round(y[i] * STEPS_PER_METER);
      agent.vx = Math.round(vx[i] * STEPS_PER_METER_PER_S);
      agent.vy = Math.round(vy[i] * STEPS_PER_METER_PER_S);
    });
    for (const { view, entered, left } of clients) {
      for (const i of left) view.remove(agents[i]);
      for (const i of entered) view.add(agents[i]);
    }
    const cursor = { offset: 1 };
    encoder.encode(cursor);
    const sharedOffset = cursor.offset;
    const patches = clients.map(({ view }) => encoder.encodeView(view, sharedOffset, cursor));
    encoder.discardChanges();
    return patches;
  }
}

/** The figures count only if a client ends up with just what it should see. */
function checkDecoded(decoded, room) {
  const fields = ({ x, y, vx, vy }) => [x, y, vx + 0, vy + 0]; // adding 0 turns -0 into 0
  const { seen } = room.clients[0];
  assert.equal(decoded.agents.size, seen.length);
  for (const i of seen) assert.deepEqual(fields(decoded.agents.get(String(i))), fields(room.agents[i]));
}

await report("@colyseus/schema", { agents: 10_000, clients: 100, snapshots: 100 }, async (options) => {
  const ticks = (WARM_UP_FRAMES + options.snapshots - 1) * TICKS_PER_SNAPSHOT;
  const { side, frames } = await simulate("stream", options.agents, ticks, TICKS_PER_SNAPSHOT);
  assert.ok(side * STEPS_PER_METER < 2 ** 16, `positions in a world of ${side} m do not fit 16 bits`);
  const room = new Room(options.agents, options.clients);
  const decoder = new Decoder(new State());
  const total = { interestNs: 0, serializerNs: 0, updates: 0, bytes: 0 };

  for (const [number, frame] of frames.entries()) {
    let patches = [];
    room.movePlayers(number / SNAPSHOT_RATE, side);
    const interestNs = cpuNs(() => {
      const interest = new Interest(frame, side);
      for (const client of room.clients) interest.follow(client);
    });
    const serializerNs = cpuNs(() => (patches = room.serialize(frame)));
    decoder.decode(patches[0], { offset: 1 });
    if (number < WARM_UP_FRAMES) continue;
    total.interestNs += interestNs;
    total.serializerNs += serializerNs;
    for (const { seen } of room.clients) total.updates += seen.length;
    for (const { length } of patches) total.bytes += length + (length < 126 ? 2 : 4); // with the WebSocket's header
  }
  checkDecoded(decoder.state, room);
  return {
    settings: "a StateView each; uint16 positions at 1/64 m and int8 velocities at 1/8 m/s; no sockets, delay or loss",
    agents_per_snapshot: total.updates / (options.clients * options.snapshots),
    cpu_ns_per_update: (total.interestNs + total.serializerNs) / total.updates,
    serializer_cpu_ns_per_update: total.serializerNs / total.updates,
    bits_per_update: (8 * total.bytes) / total.updates,
  };
});
