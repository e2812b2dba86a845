// Stalls, dead links and refusals in virtual time. The test is the server.

import assert from "node:assert/strict";
import { test } from "node:test";
import { create, fromBinary, type MessageInitShape, toBinary } from "@bufbuild/protobuf";
import { Vec2Schema } from "../../sdk/generated/drover/v1/geometry_pb.js";
import { ClientMessageSchema, ServerMessageSchema } from "../../sdk/generated/drover/v1/messages_pb.js";
import { GoodbyeReason, type Hello, type Input } from "../../sdk/generated/drover/v1/session_pb.js";
import { Reconnector } from "../../sdk/reconnector.js";
import type { SocketHandlers } from "../../sdk/socket.js";
import { Timeline } from "../../sdk/timeline.js";
import { assertNear, frameOf } from "../support/wire.js";

/** The server's end of one connection. */
class Link {
  hello: Hello | undefined;
  inputs: Input[] = [];
  closed = false;
  /** Whether it sends snapshots, which grant every input. */
  answers = false;
  teleports = 0;

  constructor(readonly handlers: SocketHandlers) {}

  tell(body: MessageInitShape<typeof ServerMessageSchema>["body"]): void {
    this.handlers.received(toBinary(ServerMessageSchema, create(ServerMessageSchema, { body } as object)));
  }

  welcome(secret: number, resumed = false): void {
    const world = { tickRate: 60, snapshotRate: 20, arena: { size: { x: 1000, y: 100 } } };
    const player = { playerId: 7, position: { x: 50, y: 50 }, kinds: [{ radius: 0.5, maxSpeed: 8 }] };
    this.tell({
      case: "welcome",
      value: { epoch: 1, ...world, ...player, resumeSecret: Uint8Array.of(secret), resumed },
    });
    this.answers = true;
  }

  dismiss(reason: GoodbyeReason): void {
    this.tell({ case: "goodbye", value: { reason } });
  }

  snapshot(frame: number, position = this.inputs.at(-1)?.position): void {
    const playerPosition = position ?? create(Vec2Schema, { x: 50, y: 50 });
    const granted = { inputSequence: this.inputs.at(-1)?.sequence ?? 0, playerPosition, teleports: this.teleports };
    this.tell({ case: "snapshot", value: { ...frameOf(frame), ...granted } });
  }
}

class Rig {
  readonly links: Link[] = [];
  readonly stalls: unknown[] = [];
  steps = 0;
  readonly client = new Reconnector(
    {
      connect: (handlers) => {
        const link = new Link(handlers);
        this.links.push(link);
        return {
          send(bytes) {
            const { body } = fromBinary(ClientMessageSchema, bytes);
            if (body.case === "hello") link.hello = body.value;
            if (body.case === "input") link.inputs.push(body.value);
          },
          close: () => (link.closed = true),
        };
      },
      sessionOptions: () => ({}),
      nowS: () => this.steps / 100,
      emit: (name, payload) => name === "stalled" && this.stalls.push(payload),
    },
    true,
  );

  static playing(): [Rig, Link] {
    const rig = new Rig();
    const link = rig.open();
    link.welcome(1);
    rig.run(3);
    return [rig, link];
  }

  /** Waits for a connection that has not opened, and opens it. */
  open(): Link {
    for (let i = 0; i < 1000; i++) {
      const link = this.links.at(-1);
      if (link && !link.hello && !link.closed) {
        link.handlers.opened();
        return link;
      }
      this.run(0.01);
    }
    assert.fail("the client made no attempt");
  }

  run(seconds: number): void {
    for (let i = 0; i < Math.round(seconds * 100); i++) {
      this.steps++;
      this.client.update();
      for (const link of this.links)
        if (link.answers && !link.closed && this.steps % 5 === 0) link.snapshot(this.steps / 5);
    }
  }
}

test("a dead link is warned of, stops the player, and is replaced without waiting for it to close", () => {
  const [rig, first] = Rig.playing();
  first.tell({ case: "event", value: { what: { case: "contact", value: { playerId: 7 } } } });
  first.answers = false;
  rig.client.session?.moveAt({ x: 8, y: 0 });
  rig.run(1.1);
  assert.deepEqual(rig.stalls, [true]);
  rig.run(1.4);
  assertNear(rig.client.session?.position.x, 58, 0.2);
  assert.deepEqual([rig.links.length, first.closed, rig.client.state], [2, false, "playing"]);

  const second = rig.open();
  assert.deepEqual(second.hello?.resumeSecret, Uint8Array.of(1));
  first.dismiss(GoodbyeReason.REPLACED);
  second.welcome(2, true);
  assert.deepEqual([rig.stalls, rig.client.state], [[true, false], "playing"]);
  assert.equal(rig.client.session?.statistics.catches, 1);
});

test("a link that stalls for 12 s is kept, and queues few inputs meanwhile", () => {
  const [rig, link] = Rig.playing();
  const sent = link.inputs.length;
  link.answers = false;
  rig.run(12);
  assert.ok(link.inputs.length - sent < 130);
  link.answers = true;
  rig.run(0.1);
  assert.deepEqual(rig.stalls, [true, false]);
  assert.deepEqual(
    rig.links.filter(({ closed }) => !closed),
    [link],
  );
});

test("a refused try does not end a connection that may recover", () => {
  const [rig, link] = Rig.playing();
  link.answers = false;
  rig.open().dismiss(GoodbyeReason.UNAUTHORIZED);
  rig.run(5);
  link.answers = true;
  rig.run(20);
  assert.deepEqual([rig.client.state, rig.links.length, link.closed], ["playing", 2, false]);
});

test("each try presents the same secret until one is welcomed", () => {
  const [rig, first] = Rig.playing();
  first.handlers.closed("lost");
  for (let i = 0; i < 5; i++) {
    const link = rig.open();
    assert.deepEqual(link.hello?.resumeSecret, Uint8Array.of(1));
    link.handlers.closed("lost");
  }
  assert.equal(rig.client.state, "reconnecting");
});

test("a stale resume, or a goodbye that would only repeat, is final", () => {
  for (const reason of [GoodbyeReason.REPLACED, GoodbyeReason.WRONG_VERSION]) {
    const [rig, first] = Rig.playing();
    first.answers = false;
    if (reason !== GoodbyeReason.REPLACED) first.handlers.closed("lost");
    rig.open().dismiss(reason);
    rig.run(30);
    assert.deepEqual([rig.client.state, rig.client.problem?.reason, rig.links.length], ["closed", reason, 2]);
  }
});

test("a teleport drops the pending inputs and the run to a place, and later inputs say so", () => {
  const [rig, link] = Rig.playing();
  rig.client.session?.moveTo({ x: 900, y: 50 });
  rig.run(1);
  link.answers = false;
  rig.run(0.3);
  link.inputs.splice(-10); // still on their way
  link.teleports = 1;
  link.snapshot(rig.steps / 5, create(Vec2Schema, { x: 55, y: 50 }));
  rig.run(0.3);
  assert.deepEqual(rig.client.session?.position, { x: 55, y: 50 });
  assert.equal(link.inputs.at(-1)?.teleports, 1);
});

test("after a hitch, the picture is back at its usual delay within a second", () => {
  for (const hitchS of [1, 1.5, 3, 5]) {
    const timeline = new Timeline(20);
    let next = 0;
    for (let frame = 0; frame < 400; frame++) {
      const nowS = frame / 20;
      if (nowS < 5 || nowS >= 5 + hitchS) for (; next <= frame; next++) timeline.onFrame(50 * next, nowS);
      timeline.advance(0.05);
      if (nowS >= 6 + hitchS) assertNear(nowS - timeline.renderTime(nowS), 0.06, 0.04);
    }
  }
});
