// Fingers on a phone. The player starts in the middle of the screen, at (195, 380), with 10 pixels to a metre.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import type { Browser, Page } from "playwright-core";
import type { Client } from "../../sdk/index.js";
import { button, frames, Hand, launchBrowser, middleOf, openPage, PHONE, pixelsOf, shows } from "../support/browser.js";
import { eventually, type Scope } from "../support/process.js";
import { GALLERY, sees, Server } from "../support/server.js";

let browser: Browser;
before(async () => (browser = await launchBrowser()));
after(() => browser.close());

const TARGET_COLOR = 0x123456;
/** A square target is equally wide on the middle row while the player moves along that row. */
const SCENARIO =
  GALLERY.replace("radius = 2,", `radius = 2, color = "#123456", shape = "square",`) + "player.max_speed = 0.5";

async function openGallery(
  scope: Scope,
  query = "",
): Promise<{ page: Page; hand: Hand; watcher: Client; width: number }> {
  const server = await Server.start(scope, SCENARIO);
  const watcher = server.connect({ spectator: true });
  const page = await openPage(scope, browser, `http://${server.address}/${query}`, PHONE);
  const width = await eventually(async () => (await pixelsOf(page, TARGET_COLOR)) || undefined);
  return { page, hand: await Hand.on(page), watcher, width };
}

test("a second finger that slides fires over and over, while the first steers and nothing zooms", async (t) => {
  const { page, hand, watcher, width } = await openGallery(t);
  await hand.press([0, 150, 600]);
  await hand.slide(0, 100, 600);
  await sees(watcher, "player", ({ vx }) => vx < 0);
  await hand.press([1, 300, 380]);
  await hand.slide(1, 314, 380);
  await hand.slide(1, 380, 380);
  await shows(page, "#values", /^score([3-9]|\d\d)/);
  await sees(watcher, "player", ({ vx }) => vx < 0);
  await hand.lift(0);
  await hand.slide(1, 380, 200);
  await shows(page, "#messages p", /^missed$/);
  await sees(watcher, "player", ({ vx, vy }) => vx === 0 && vy === 0);
  assert.ok(Math.abs((await pixelsOf(page, TARGET_COLOR)) - width) <= 2);
});

test("a pinch in which one finger stays still only zooms", async (t) => {
  const { page, hand, watcher, width } = await openGallery(t);
  await hand.press([0, 300, 380], [1, 300, 580]);
  await hand.slide(1, 300, 480);
  await eventually(async () => (await pixelsOf(page, TARGET_COLOR)) < 0.6 * width);
  await frames(page, 30);
  await hand.lift(0);
  await hand.slide(1, 200, 480);
  await frames(page, 10);
  await hand.lift(1);

  // The server answers the wave after anything that the pinch sent.
  await button(page, "wave").tap();
  await shows(page, "#messages p", /hello/);
  assert.deepEqual(await page.locator("#messages p").allTextContents(), ["<i>hello</i>"]);
  await frames(page, 20);
  await shows(page, "#values", /^score0/);
  const { x, y } = await sees(watcher, "player");
  assert.deepEqual({ x, y }, { x: 50, y: 50 });
});

test("a held finger repeats its action, and steers once it slides", async (t) => {
  const { page, hand, watcher } = await openGallery(t);
  await hand.press([0, 300, 380]);
  await shows(page, "#values", /^score([3-9]|\d\d)/);
  await hand.slide(0, 300, 300);
  await sees(watcher, "player", ({ vy }) => vy < 0);
});

test("a finger can start to steer while another is held", async (t) => {
  const { page, hand, watcher } = await openGallery(t);
  await hand.press([0, 300, 380]);
  await shows(page, "#values", /^score[1-9]/);
  await hand.press([1, 150, 600]);
  await hand.slide(1, 100, 600);
  await sees(watcher, "player", ({ vx }) => vx < 0);
  await shows(page, "#values", /^score([5-9]|\d\d)/);
});

test("a spectator's second finger pinches, even while the first drags", async (t) => {
  const { page, hand, width } = await openGallery(t, "?spectate");
  await hand.press([0, 150, 600]);
  await hand.slide(0, 100, 600);
  await hand.press([1, 200, 600]);
  await hand.slide(1, 300, 600);
  await eventually(async () => (await pixelsOf(page, TARGET_COLOR)) > 1.7 * width);
});

test("a double tap on Play does nothing in the world", async (t) => {
  const { page, hand } = await openGallery(t);
  await button(page, "guest").tap();
  const { x, y } = await middleOf(button(page, "Play"));
  await hand.doubleTap(x, y);
  await button(page, "wave").tap();
  await shows(page, "#messages p", /hello/);
  assert.deepEqual(await page.locator("#messages p").allTextContents(), ["<i>hello</i>"]);
});
