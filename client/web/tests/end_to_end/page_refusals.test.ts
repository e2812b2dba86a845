// Every refusal is put in a player's words, and has a way forward.

import assert from "node:assert/strict";
import { createHmac, randomUUID } from "node:crypto";
import { after, before, test } from "node:test";
import type { Browser } from "playwright-core";
import { button, focusedId, launchBrowser, openPage, PHONE, shows } from "../support/browser.js";
import { eventually, Process, program, temporaryFolder } from "../support/process.js";
import { ONE_WOLF, OPEN_FIELD, Server } from "../support/server.js";

let browser: Browser;
before(async () => (browser = await launchBrowser()));
after(() => browser.close());

function signedToken(secret: string, claims: object): string {
  const encode = (part: object): string => Buffer.from(JSON.stringify(part)).toString("base64url");
  const content = `${encode({ alg: "HS256" })}.${encode({ exp: Math.floor(Date.now() / 1000) + 3600, ...claims })}`;
  return `${content}.${createHmac("sha256", secret).update(content).digest("base64url")}`;
}

test("a name that is too long leads to the form, and to its field", async (t) => {
  const server = await Server.start(t, OPEN_FIELD);
  const page = await openPage(t, browser, `http://${server.address}/?name=${"x".repeat(65)}`, PHONE);
  await shows(page, "#refusal", /^That name is too long/);
  assert.equal(await focusedId(page), "name");

  await button(page, "Cancel").tap();
  await shows(page, "#notice", /That name is too long/);
  assert.ok(await button(page, "Join again").isHidden());
  await button(page, "Back to the form").tap();
  await page.getByLabel("Name").fill("é".repeat(33));
  await button(page, "Play").tap();
  assert.equal(await focusedId(page), "name");
  await page.getByLabel("Name").fill("é".repeat(32));
  await button(page, "Play").tap();
  await shows(page, "#state", /Playing/);
});

test("each fault of a join token has its own words, and puts the focus in its field", async (t) => {
  const secret = randomUUID();
  const server = await Server.start(t, OPEN_FIELD, "--token-secret", secret);
  const page = await openPage(t, browser, `http://${server.address}/`, PHONE);
  const faults: [words: RegExp, nextToken: string][] = [
    [/^This game needs a join token/, signedToken(randomUUID(), {})],
    [/^That join token does not work here/, signedToken(secret, { exp: 1 })],
    [/^That join token has expired/, "x".repeat(5000)],
    [/^That join token is too long/, signedToken(secret, {})],
  ];
  for (const [words, nextToken] of faults) {
    await shows(page, "#refusal", words);
    assert.equal(await focusedId(page), "token");
    await page.getByLabel("Join token").fill(nextToken);
    await button(page, "Play").tap();
  }
  await shows(page, "#state", /Playing/);
});

test("a long token can be cleared on a server that needs none", async (t) => {
  const server = await Server.start(t, OPEN_FIELD);
  const page = await openPage(t, browser, `http://${server.address}/#token=${"x".repeat(5000)}`, PHONE);
  await shows(page, "#refusal", /token is too long/);
  await page.getByLabel("Join token").clear();
  await button(page, "Play").tap();
  await shows(page, "#state", /Playing/);
});

test("where there are no spectators, Watch is explained and then no longer offered", async (t) => {
  const server = await Server.start(t, OPEN_FIELD, "--max-camera-radius", "0");
  const page = await openPage(t, browser, `http://${server.address}/?spectate`, PHONE);
  await shows(page, "#refusal", /does not allow watching/);
  assert.equal(await button(page, "Watch").count(), 0);
  await button(page, "Play").tap();
  await shows(page, "#state", /Playing/);
  assert.equal(await button(page, "Watch").count(), 0);
});

test("Play is not offered with a token that can only watch, whichever claim says so", async (t) => {
  const secret = randomUUID();
  for (const [claim, query] of [
    ["role", "?spectate"],
    ["part", ""],
  ] as const) {
    const server = await Server.start(t, OPEN_FIELD, "--token-secret", secret, "--token-role-claim", claim);
    const token = signedToken(secret, { [claim]: "spectator" });
    const page = await openPage(t, browser, `http://${server.address}/${query}#token=${token}`, PHONE);
    await shows(page, "#state", /Watching/);
    await button(page, "Change token").tap();
    assert.equal(await button(page, "Play").count(), 0);
    await page.getByLabel("Join token").fill(signedToken(secret, {}));
    await button(page, "Play").tap();
    await shows(page, "#state", /Playing/);
  }
});

test("a new token in the address is used at once", async (t) => {
  const secret = randomUUID();
  const server = await Server.start(t, OPEN_FIELD, "--token-secret", secret);
  const page = await openPage(t, browser, `http://${server.address}/`, PHONE);
  await shows(page, "#refusal", /needs a join token/);
  await page.goto(`http://${server.address}/#token=${signedToken(secret, {})}`);
  await shows(page, "#state", /Playing/);
  assert.ok(await page.locator("#join").isHidden());
  assert.equal(page.url(), `http://${server.address}/`);
});

test("a refused origin is told apart from a server that is down", async (t) => {
  const server = await Server.start(t, OPEN_FIELD, "--allowed-origins", "https://game.example");
  const page = await openPage(t, browser, `http://${server.address}/`, PHONE);
  await shows(page, "#notice", new RegExp(`The server is up.*add http://${server.address} to --allowed-origins`, "s"));
});

test("a kicked player reads the admin's reason, and can join again", async (t) => {
  const adminToken = randomUUID();
  const server = await Server.start(t, OPEN_FIELD, "--admin-token", adminToken);
  const admin = server.connect({ spectator: true, adminToken });
  const page = await openPage(t, browser, `http://${server.address}/`, PHONE);
  const player = await eventually(() => [...(admin.world?.names.keys() ?? [])][0]);
  await admin.command({ what: { case: "kick", value: { player, reason: "<b>Be kind</b>" } } });
  await shows(page, "#notice", /You were kicked.*<b>Be kind<\/b>/s);
  await button(page, "Join again").tap();
  await shows(page, "#state", /Playing/);
});

test("a finished replay says that it is a recording, offers no Play, and can be watched again", async (t) => {
  const recording = `${temporaryFolder(t)}/game.drec`;
  const game = await Server.start(t, ONE_WOLF, "--record", recording);
  const player = game.connect();
  const { snapshotRate } = await player.ready();
  await eventually(() => (player.statistics?.snapshots ?? 0) > 3 * snapshotRate);
  player.close();
  await game.process.stop();
  const replay = new Process(t, program("drover-server"), ["replay", recording, "--port", "0", "--drain", "0"]);
  const port = (await replay.prints(/:(\d+)\/v1\/play/))[1] ?? "";

  const page = await openPage(t, browser, `http://127.0.0.1:${port}/`, PHONE);
  await shows(page, "#state", /^Replay ended$/);
  await page.reload();
  await shows(page, "#recording", /This is a recording/);
  assert.deepEqual(await page.getByRole("button").allTextContents(), ["Watch again"]);
  await button(page, "Watch again").tap();
  await shows(page, "#state", /^Replay, \d+ of \d+ s$/);
});
