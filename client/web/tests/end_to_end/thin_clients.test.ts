// Clients that have no SDK: the Python example, and JSON on the socket.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import WebSocket from "ws";
import { eventually, Process, ROOT, run, type Scope, temporaryFolder } from "../support/process.js";
import { ONE_WOLF, sees, Server } from "../support/server.js";

/** Debian's packages are for Debian's Python, which need not be the first on the path. */
const PYTHON = process.env.PYTHON ?? "/usr/bin/python3";

async function startExample(scope: Scope, address: string): Promise<Process> {
  const generated = temporaryFolder(scope);
  const protos = readdirSync(`${ROOT}/proto/drover/v1`).map((name) => `drover/v1/${name}`);
  await run(scope, "protoc", [`--python_out=${generated}`, ...protos], { cwd: `${ROOT}/proto` });
  return new Process(scope, PYTHON, [`${ROOT}/client/python/flee.py`, address], { env: { PYTHONPATH: generated } });
}

test("the Python example runs from a chaser, prints what it sees, and says why it ends", async (t) => {
  const server = await Server.start(t, ONE_WOLF);
  const watcher = server.connect({ spectator: true });
  const example = await startExample(t, server.address);
  await example.prints(/joined as player 2\n.*seeing \{'wolf': 1, 'player': 1\}/s);
  await sees(watcher, "player", ({ x }) => x > 60);
  await server.process.stop();
  assert.equal(await example.ended, 1);
  assert.match(example.output, /disconnected: the server is shutting down\n$/);

  const unanswered = await startExample(t, server.address);
  assert.equal(await unanswered.ended, 1);
  assert.match(unanswered.output, /^disconnected: .*Connect call failed.*\n$/);
});

test("the manual's JSON example plays with no protobuf", async (t) => {
  const server = await Server.start(t, ONE_WOLF);
  const example = /```js\n(.*?)```/s.exec(readFileSync(`${ROOT}/docs/clients.md`, "utf8"))?.[1] ?? "";
  const script = `const WebSocket = require("ws");\n${example.replace("127.0.0.1:7777", server.address)}`;
  await new Process(t, process.execPath, ["--input-type=commonjs", "--eval", script]).prints(/2 agents in view/);
  await sees(server.connect({ spectator: true }), "player", ({ x, y }) => x > 55 && y === 50);
});

test("a JSON client is told in JSON what is wrong with its message", async (t) => {
  const server = await Server.start(t, ONE_WOLF);
  const socket = new WebSocket(`ws://${server.address}/v1/play`, "drover.v1.json");
  t.after(() => socket.close());
  let answer: { goodbye: { reason: string; detail: string } } | undefined;
  socket.onopen = () => socket.send(`{"hello": {"protocolVersion": "one"}}`);
  socket.onmessage = ({ data }) => (answer = JSON.parse(data as string) as typeof answer);
  const { goodbye } = await eventually(() => answer);
  assert.equal(goodbye.reason, "GOODBYE_REASON_BAD_MESSAGE");
  assert.match(goodbye.detail, /one|protocol_?version/i);
});
