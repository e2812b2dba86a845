// Keys, the mouse, aiming, the hint and a spectator's view.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import type { Browser } from "playwright-core";
import { button, frames, launchBrowser, middleOf, middleRowOf, openPage, PHONE, shows } from "../support/browser.js";
import { eventually } from "../support/process.js";
import { GALLERY, ONE_WOLF, OPEN_FIELD, sees, Server } from "../support/server.js";

let browser: Browser;
before(async () => (browser = await launchBrowser()));
after(() => browser.close());

test("Space does the first action after a click on any panel, and presses a button reached by Tab", async (t) => {
  const server = await Server.start(t, GALLERY);
  const page = await openPage(t, browser, `http://${server.address}/`);
  await shows(page, "#values", /^score0/);
  const clicks = [["#in-view"], ["#in-view", "#players"], ["#identity", "#play"], ["#to-watch", "#cancel"]];
  for (const selectors of clicks) {
    for (const selector of selectors) await page.locator(selector).click();
    await page.mouse.move(500, 250);
    const score = await page.locator("#values").textContent();
    await page.keyboard.down("Space");
    await eventually(async () => (await page.locator("#values").textContent()) !== score);
    await page.keyboard.up("Space");
  }
  await button(page, "guest").focus();
  await page.keyboard.press("Space");
  assert.ok(await page.locator("#join").isVisible());
});

test("the number pad does actions, and moves the player in a game that has none", async (t) => {
  const gallery = await Server.start(t, GALLERY);
  const page = await openPage(t, browser, `http://${gallery.address}/`);
  await shows(page, "#values", /^score0/);
  await page.keyboard.press("Numpad1");
  await shows(page, "#values", /^score1/);
  await page.keyboard.press("Numpad2");
  await shows(page, "#messages p", /hello/);

  const field = await Server.start(t, OPEN_FIELD);
  const other = await openPage(t, browser, `http://${field.address}/`);
  await shows(other, "#state", /Playing/);
  await other.keyboard.down("Numpad4");
  await sees(field.connect({ spectator: true }), "player", ({ x, y }) => x < 48 && y === 50);
});

test("a double click neither closes the form that it opens, nor moves the player from Play", async (t) => {
  const server = await Server.start(t, OPEN_FIELD);
  const watcher = server.connect({ spectator: true });
  const page = await openPage(t, browser, `http://${server.address}/`);
  await shows(page, "#state", /Playing/);
  await button(page, "guest").dblclick();
  assert.ok(await page.locator("#join").isVisible());
  const { x, y } = await middleOf(button(page, "Play"));
  await page.mouse.dblclick(x, y);
  await frames(page, 10);
  // Play is left of the middle, so a run toward it would have changed x.
  await page.keyboard.down("w");
  assert.equal((await sees(watcher, "player", (player) => player.y < 48)).x, 50);
});

test("an action's button aims at an NPC in the open, past a nearer one behind a wall", async (t) => {
  const scenario = GALLERY.replace("at = [60, 50] }", `at = [60, 50] }, { kind = "target", at = [44, 50] }`);
  const server = await Server.start(t, `${scenario}obstacles = [{ wall = [[47, 45], [47, 55]] }]`);
  const page = await openPage(t, browser, `http://${server.address}/`, PHONE);
  await shows(page, "#in-view", /^3 in view$/);
  await button(page, "shoot").tap();
  await shows(page, "#values", /^score1/);
});

test("the hint says what to do, and comes back when the device or the role changes", async (t) => {
  const server = await Server.start(t, ONE_WOLF);
  const page = await openPage(t, browser, `http://${server.address}/`, PHONE);
  await shows(page, "#hint:not(.learnt)", /^Run from anything that chases you · Drag to move/);
  await page.touchscreen.tap(100, 300);
  await shows(page, "#hint.learnt", /Drag to move/);
  await page.keyboard.press("-");
  await shows(page, "#hint:not(.learnt)", /WASD/);
  await page.keyboard.down("w");
  await shows(page, "#hint.learnt", /WASD/);
  await page.keyboard.up("w");
  await button(page, "Watch").tap();
  await button(page, "Watch").tap();
  await shows(page, "#hint:not(.learnt)", /^Drag to look around/);
});

test("a spectator's place and zoom outlast a restart of the server", async (t) => {
  const post = `kinds.post = { radius = 2, color = "#123456" }\nspawns = [{ kind = "post", at = [50, 50] }]`;
  const server = await Server.start(t, OPEN_FIELD + post);
  const page = await openPage(t, browser, `http://${server.address}/?spectate`);
  const postColumns = async (): Promise<number[]> =>
    (await middleRowOf(page)).flatMap((color, x) => (color === 0x123456 ? x : []));
  await shows(page, "#in-view", /^1 in view$/);
  await page.keyboard.press("+");
  await page.mouse.move(300, 300);
  await page.mouse.down();
  await page.mouse.move(400, 300);
  await page.mouse.up();
  await frames(page, 2);
  const columns = await postColumns();
  assert.ok(columns.includes(500));

  await server.process.stop();
  await shows(page, "#state", /Connecting/);
  await server.startAgain();
  await shows(page, "#state", /Watching/);
  await eventually(async () => (await postColumns()).length > 0);
  assert.deepEqual(await postColumns(), columns);
});
