// Players' names, on the map and in the list.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import type { Browser, Page } from "playwright-core";
import { Hand, launchBrowser, middleOf, openPage, phone, PHONE, shows } from "../support/browser.js";
import { eventually } from "../support/process.js";
import { OPEN_FIELD, Server } from "../support/server.js";

let browser: Browser;
before(async () => (browser = await launchBrowser()));
after(() => browser.close());

/** The width in pixels of each text that the canvas draws in one frame. */
function labelsOnMap(page: Page): Promise<Record<string, number>> {
  return page.locator("canvas").evaluate(async (canvas: HTMLCanvasElement) => {
    const context = canvas.getContext("2d");
    const widths: Record<string, number> = {};
    if (context) context.fillText = (text) => (widths[text.replace(/\p{Cf}/gu, "")] = context.measureText(text).width);
    await new Promise(requestAnimationFrame);
    return widths;
  });
}

test("every name can be seen, is short on the map, and differs from the others", async (t) => {
  const server = await Server.start(t, OPEN_FIELD);
  const join = async (name: string): Promise<number> => (await server.connect({ name }).ready()).playerId;
  const expected = ["Me", "Bob"];
  await join("\u202eBob");
  for (const name of ["", "\u200b\u200d", "\u3164", "\u2800 \t"]) expected.push(`player ${await join(name)}`);
  // The third name starts with a Cyrillic letter, and the fourth imitates a tag.
  for (const name of ["Ada", "ada", "\u0410da", "Ada #1"]) expected.push(`${name} #${await join(name)}`);
  for (const name of [`${"W".repeat(63)}1`, `${"W".repeat(63)}2`]) expected.push(`${name} #${await join(name)}`);
  expected.push("\ufdfd".repeat(21));
  await join("\ufdfd".repeat(21));

  const page = await openPage(t, browser, `http://${server.address}/?name=Me`, PHONE);
  await shows(page, "#in-view", /^13 in view$/);
  await page.locator("#in-view").tap();
  await eventually(async () => (await page.locator("#players li").count()) === expected.length);
  const listed = await page.locator("#players li").allTextContents();
  assert.equal(listed[0], "Me");
  assert.deepEqual(listed.sort(), expected.sort());
  const labels = await labelsOnMap(page);
  assert.equal(Object.keys(labels).length, expected.length);
  for (const [label, width] of Object.entries(labels))
    assert.ok(width > 10 && width < 150, `${label} is ${width} wide`);
});

test("the list has every player, and a finger scrolls it to the last", async (t) => {
  const server = await Server.start(t, OPEN_FIELD);
  for (const letter of "abcdefghjkmn") await server.connect({ name: `Player ${letter}` }).ready();
  const page = await openPage(t, browser, `http://${server.address}/`, phone(568, 280));
  await page.locator("#in-view").tap();
  await eventually(async () => (await page.locator("#players li").count()) === 13);

  const hand = await Hand.on(page);
  const { x, y } = await middleOf(page.locator("#legend"));
  await eventually(async () => {
    await hand.press([0, x, y + 40]);
    for (const above of [0, 30, 60]) await hand.slide(0, x, y - above);
    await hand.lift(0);
    const last = await middleOf(page.locator("#players li:last-child"));
    return page.evaluate((at) => document.elementFromPoint(at.x, at.y)?.closest("#players") instanceof Element, last);
  });
});
