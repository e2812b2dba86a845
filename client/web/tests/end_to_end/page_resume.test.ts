// A person keeps their player through a reload, a rename, a drop and a stall.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { after, before, test } from "node:test";
import type { Browser, Page } from "playwright-core";
import type { Client } from "../../sdk/index.js";
import { button, launchBrowser, openPage, PHONE, shows } from "../support/browser.js";
import { eventually, program, run } from "../support/process.js";
import { Relay } from "../support/relay.js";
import { ONE_WOLF, OPEN_FIELD, sees, Server } from "../support/server.js";

let browser: Browser;
before(async () => (browser = await launchBrowser()));
after(() => browser.close());

function idOf(watcher: Client, name: string): Promise<number> {
  return eventually(() => [...(watcher.world?.names ?? [])].find(([, each]) => each === name)?.[0]);
}

/** Has the page move its player, and returns the ids of all players' bodies once one is seen to move. */
async function bodiesAfterMoving(page: Page, watcher: Client): Promise<number[]> {
  await shows(page, "#state", /Playing/);
  await sees(watcher, "player", ({ vx }) => vx === 0);
  await page.keyboard.down("d");
  await sees(watcher, "player", ({ vx }) => vx > 0);
  await page.keyboard.up("d");
  await eventually(() => watcher.agents().every(({ kind, vx }) => kind !== 0 || vx === 0));
  return watcher.agents().flatMap(({ kind, id }) => (kind === 0 ? id : []));
}

async function rename(page: Page, name: string): Promise<void> {
  await page.locator("#identity").tap();
  await page.getByLabel("Name").fill(name);
  await button(page, "Play").tap();
}

function setHidden(page: Page, hidden: boolean): Promise<void> {
  return page.evaluate((value) => {
    Object.defineProperty(document, "hidden", { value, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
  }, hidden);
}

const hasSavedPlayer = (page: Page): Promise<boolean> => page.evaluate(() => "drover.player" in sessionStorage);

test("a reload, a rename and a dropped link each keep the player and its catches", async (t) => {
  const adminToken = randomUUID();
  const server = await Server.start(t, ONE_WOLF, "--admin-token", adminToken);
  const relay = await Relay.start(t, server);
  const watcher = server.connect({ spectator: true, adminToken });
  const page = await openPage(t, browser, `http://${relay.address}/`, PHONE);
  const id = await idOf(watcher, "guest");
  await shows(page, "#values", /^caught[1-9]/);
  await watcher.command({ what: { case: "despawn", value: { kind: "wolf" } } });
  await shows(page, "#in-view", /^1 in view$/);
  const catches = new RegExp(`^${await page.locator("#values").textContent()}$`);

  const reconnect = async (): Promise<void> => {
    relay.stall();
    relay.cut();
    await shows(page, "#state", /Connecting/);
    relay.release();
  };
  const renameToAda = async (): Promise<void> => {
    await rename(page, "Ada");
    await shows(page, "#identity", /^Ada$/);
  };
  for (const event of [() => page.reload(), renameToAda, reconnect, () => page.reload()]) {
    await event();
    assert.deepEqual(await bodiesAfterMoving(page, watcher), [id]);
    await shows(page, "#values", catches);
    await page.locator("#notice").waitFor({ state: "hidden" });
  }
  assert.equal(await idOf(watcher, "Ada"), id);
});

test("Cancel, and Play with nothing changed, only close the form", async (t) => {
  const server = await Server.start(t, OPEN_FIELD);
  const watcher = server.connect({ spectator: true });
  const page = await openPage(t, browser, `http://${server.address}/`, PHONE);
  const id = await idOf(watcher, "guest");
  let sockets = 0;
  page.on("websocket", () => sockets++);

  await button(page, "guest").tap();
  await page.getByLabel("Name").fill("Ada");
  await button(page, "Cancel").tap();
  await button(page, "guest").tap();
  assert.equal(await page.getByLabel("Name").inputValue(), "");
  await button(page, "Play").tap();
  assert.deepEqual(await bodiesAfterMoving(page, watcher), [id]);
  assert.equal(sockets, 0);
});

test("a duplicated tab is another player, since the player is stored only while the page is hidden", async (t) => {
  const server = await Server.start(t, OPEN_FIELD);
  const page = await openPage(t, browser, `http://${server.address}/`);
  await shows(page, "#state", /Playing/);
  await page.reload();
  await shows(page, "#state", /Playing/);
  assert.equal(await hasSavedPlayer(page), false);
  await setHidden(page, true);
  assert.equal(await hasSavedPlayer(page), true);
  await setHidden(page, false);

  // A window that a page opens gets a copy of its sessionStorage, as a duplicated tab does.
  await page.evaluate(() => void open(location.href));
  await eventually(async () => (await server.status("players")) === 2);
  await shows(page, "#state", /Playing/);
});

test("a refused change of role or token leaves the player in the game", async (t) => {
  const secret = ["--token-secret", randomUUID()];
  const adminToken = randomUUID();
  const server = await Server.start(t, OPEN_FIELD, ...secret, "--admin-token", adminToken, "--max-clients", "2");
  const token = (await run(t, program("drover-server"), ["token", ...secret])).trim();
  const watcher = server.connect({ spectator: true, adminToken });
  await watcher.ready();
  const page = await openPage(t, browser, `http://${server.address}/#token=${token}`, PHONE);
  const id = await idOf(watcher, "guest");

  await button(page, "Watch").tap();
  await shows(page, "#note", /give up your player/);
  await button(page, "Watch").tap();
  await shows(page, "#refusal", /^The server is full\. Try again later\.$/);
  await page.getByLabel("Join token").fill("wrong");
  await button(page, "Play").tap();
  await shows(page, "#refusal", /does not work here/);
  await button(page, "Cancel").tap();
  assert.deepEqual(await bodiesAfterMoving(page, watcher), [id]);
  await page.reload();
  assert.deepEqual(await bodiesAfterMoving(page, watcher), [id]);
});

test("a spectator who takes the last place can join in", async (t) => {
  const server = await Server.start(t, OPEN_FIELD, "--max-clients", "1");
  const page = await openPage(t, browser, `http://${server.address}/?spectate`, PHONE);
  await shows(page, "#state", /Watching/);
  await button(page, "Join in").tap();
  await button(page, "Play").tap();
  await shows(page, "#state", /Playing/);
});

test("a stalled link shows a warning in place of Playing, until the same player goes on", async (t) => {
  const server = await Server.start(t, OPEN_FIELD);
  const relay = await Relay.start(t, server);
  const watcher = server.connect({ spectator: true });
  const page = await openPage(t, browser, `http://${relay.address}/`, PHONE);
  const id = await idOf(watcher, "guest");
  await shows(page, "#state", /Playing/);

  relay.stall();
  await shows(page, "#notice", /Connection problem.*not answering/s);
  await shows(page, "#link", /^No answer\s*$/);
  relay.release();
  assert.deepEqual(await bodiesAfterMoving(page, watcher), [id]);
  await page.locator("#notice").waitFor({ state: "hidden" });
});

test("a rename during a stall keeps the player, and watching then gives the player up", async (t) => {
  const secret = ["--token-secret", randomUUID()];
  const adminToken = randomUUID();
  const server = await Server.start(t, OPEN_FIELD, ...secret, "--admin-token", adminToken);
  const token = (await run(t, program("drover-server"), ["token", "--subject", "ada", ...secret])).trim();
  const relay = await Relay.start(t, server);
  const watcher = server.connect({ spectator: true, adminToken });
  const page = await openPage(t, browser, `http://${relay.address}/#token=${token}`, PHONE);
  const id = await idOf(watcher, "guest");
  await shows(page, "#state", /Playing/);

  relay.stall();
  await shows(page, "#state", /No answer/);
  await rename(page, "Ada");
  relay.release();
  assert.equal(await idOf(watcher, "Ada"), id);
  assert.deepEqual(await bodiesAfterMoving(page, watcher), [id]);

  await button(page, "Watch").tap();
  await button(page, "Watch").tap();
  await shows(page, "#state", /Watching/);
  await eventually(() => watcher.agents().length === 0);
});

test("a page that was away does not oust the device that joined since, until the person asks", async (t) => {
  const secret = ["--token-secret", randomUUID()];
  const server = await Server.start(t, OPEN_FIELD, ...secret);
  const token = (await run(t, program("drover-server"), ["token", "--subject", "ada", ...secret])).trim();
  const page = await openPage(t, browser, `http://${server.address}/#token=${token}`, PHONE);
  await shows(page, "#state", /Playing/);
  await page.goto("about:blank");
  const otherDevice = server.connect({ token });
  await otherDevice.ready();

  await page.goBack();
  await shows(page, "#notice", /You joined from elsewhere.*another device/s);
  assert.equal(otherDevice.state, "playing");
  await setHidden(page, true);
  assert.equal(await hasSavedPlayer(page), false);
  await setHidden(page, false);
  await button(page, "Join again").tap();
  await shows(page, "#state", /Playing/);
  await eventually(() => otherDevice.state === "closed");
});
