// A way to the server that can stall and be cut, as a real network can.

import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import type { Scope } from "./process.js";
import type { Server } from "./server.js";

interface Passage {
  readonly near: Socket;
  readonly far: Socket;
  /** It passes nothing more, and neither end is told. */
  dead: boolean;
}

export class Relay {
  /** How many connections have come. */
  connections = 0;
  /** Cut this many of the next connections just as the server's Welcome would pass. */
  welcomesToLose = 0;

  private passages: Passage[] = [];
  private held: (() => void)[] | undefined;
  private readonly listener = createServer({ allowHalfOpen: true }, (near) => this.accept(near));

  private constructor(private readonly server: Server) {}

  static async start(scope: Scope, server: Server): Promise<Relay> {
    const relay = new Relay(server);
    await once(relay.listener.listen(0, "127.0.0.1"), "listening");
    scope.after(() => relay.listener.close());
    scope.after(() => relay.cut());
    return relay;
  }

  get address(): string {
    return `127.0.0.1:${(this.listener.address() as AddressInfo).port}`;
  }

  /** Ends every connection, and both ends notice. */
  cut(): void {
    for (const passage of this.passages.splice(0)) destroy(passage);
  }

  /** The connections so far go silent for good, as when a phone changes network. New ones work. */
  abandon(): void {
    for (const passage of this.passages) passage.dead = true;
  }

  /** Holds all traffic, that of new connections too, until `release`. */
  stall(): void {
    this.held ??= [];
  }

  release(): void {
    const held = this.held ?? [];
    this.held = undefined;
    for (const pass of held) pass();
  }

  private accept(near: Socket): void {
    const far = connect({ port: Number(this.server.port), host: "127.0.0.1", allowHalfOpen: true });
    const passage = { near, far, dead: false };
    const losesWelcome = this.welcomesToLose > 0;
    if (losesWelcome) this.welcomesToLose--;
    this.connections++;
    this.passages.push(passage);
    // The server's first bytes answer the upgrade, and it says no more until it has had the Hello.
    let answers = 0;
    far.on("data", () => {
      if (losesWelcome && ++answers === 2) destroy(passage);
    });
    for (const [from, to] of [
      [near, far],
      [far, near],
    ] as const) {
      from.setNoDelay();
      from.on("data", (bytes) => this.pass(passage, () => to.write(bytes)));
      from.on("end", () => this.pass(passage, () => to.end()));
      from.on("error", () => this.pass(passage, () => to.destroy()));
    }
  }

  private pass(passage: Passage, action: () => void): void {
    if (passage.dead) return;
    if (this.held) this.held.push(action);
    else action();
  }
}

function destroy(passage: Passage): void {
  passage.dead = true;
  passage.near.destroy();
  passage.far.destroy();
}
