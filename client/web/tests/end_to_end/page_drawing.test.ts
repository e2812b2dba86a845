// What the page draws of a level and a game. The player is at (50, 50), and tests read the row of pixels through it.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { after, before, test } from "node:test";
import type { Browser, Page } from "playwright-core";
import { frames, launchBrowser, middleRowOf, openPage, pixelsOf, shows } from "../support/browser.js";
import { eventually } from "../support/process.js";
import { GALLERY, OPEN_FIELD, Server } from "../support/server.js";

let browser: Browser;
before(async () => (browser = await launchBrowser()));
after(() => browser.close());

/** The row lies on a line of the floor's grid. */
const FLOOR = 0x232b38;
const [BLUE, RED] = [0x4aa8e8, 0xe8554e];

const red = (color: number): number => color >> 16;

/** The colour at the world's (x, 50). */
async function colorAt(page: Page, x: number): Promise<number> {
  return (await middleRowOf(page))[Math.round(400 + 10 * (x - 50))] ?? NaN;
}

test("teams have their colours, and fog covers what neither the player nor an ally sees", async (t) => {
  const server = await Server.start(
    t,
    `world = { size = [100, 100], fog = true }
    player = { team = 1, sight = 10 }
    kinds.post = { radius = 1, sight = 6, shape = "disc" }
    spawns = [{ kind = "post", team = 1, at = [25, 50] }, { kind = "post", team = 2, at = [58, 50] }]`,
  );
  const page = await openPage(t, browser, `http://${server.address}/`);
  await shows(page, "#kinds", /^your team2enemy team 21player1post2$/);
  assert.deepEqual([await colorAt(page, 25), await colorAt(page, 58)], [BLUE, RED]);
  for (const x of [22, 44]) assert.equal(await colorAt(page, x), FLOOR);
  for (const x of [15, 35, 62]) assert.ok(red(await colorAt(page, x)) < red(FLOOR) - 8, `no fog at ${x}`);
});

test("no fog is left within a dense crowd of allies, or near its edge", async (t) => {
  const server = await Server.start(
    t,
    `world = { size = [100, 100], fog = true }
    player = { team = 1, sight = 1 }
    kinds.ant = { radius = 0.1, sight = 6 }
    spawns = [{ kind = "ant", team = 1, count = 900, area = [20, 35, 30, 30] }]`,
  );
  const page = await openPage(t, browser, `http://${server.address}/`);
  await shows(page, "#kinds", /^your team901/);
  const fogged = (await middleRowOf(page)).flatMap((color, x) => (red(color) < red(FLOOR) - 8 ? 10 + x / 10 : []));
  assert.deepEqual(
    fogged.filter((x) => x > 16 && x < 54),
    [],
  );
  assert.ok(fogged.includes(13) && fogged.includes(57));
});

test("a zone, a state's colour and a sight cone are drawn, and a door is drawn open", async (t) => {
  const adminToken = randomUUID();
  const server = await Server.start(
    t,
    `${OPEN_FIELD}zones.pool = { area = [22, 45, 6, 10], color = "#ff0000" }
    obstacles = [{ wall = [[76, 45], [76, 55]] }, { name = "gate", polygon = [[33, 49], [43, 49], [43, 50], [33, 50]] }]
    spawns = [{ kind = "guard", at = [65, 50] }]
    [kinds.guard]
    radius = 1
    show_sight = true
    states.watch = { color = "#ff8000", transitions = [{ when = "sees", target = "player", radius = 14, to = "alarm" }] }
    states.alarm.color = "#123456"`,
    "--admin-token",
    adminToken,
  );
  const page = await openPage(t, browser, `http://${server.address}/`);
  await eventually(async () => (await colorAt(page, 65)) === 0xff8000);
  for (const x of [25, 74]) assert.ok(red(await colorAt(page, x)) > red(FLOOR) + 16, `no tint at ${x}`);
  for (const x of [18, 77]) assert.equal(await colorAt(page, x), FLOOR);

  const admin = server.connect({ spectator: true, adminToken });
  await admin.ready();
  const litShareOfDoor = async (): Promise<number> =>
    (await middleRowOf(page)).slice(230, 330).filter((color) => red(color) > 0x48).length / 100;
  assert.equal(await litShareOfDoor(), 1);
  await admin.command({ what: { case: "setDoor", value: { name: "gate", open: true } } });
  await eventually(async () => (await litShareOfDoor()) < 0.7);
  assert.ok((await litShareOfDoor()) > 0.2);
  await admin.command({ what: { case: "setState", value: { kind: "guard", state: "alarm" } } });
  await eventually(async () => (await colorAt(page, 65)) === 0x123456 && (await colorAt(page, 74)) === FLOOR);
});

test("a line and a ring are drawn where the script says, and age with the world's time", async (t) => {
  const adminToken = randomUUID();
  const rules = `function on_call()
    drover.send { name = "line", at = { 25, 45 }, data = { to = { 25, 55 }, color = "#ff0000", seconds = 2 } }
    drover.send { name = "ring", at = { 75, 50 }, data = { radius = 10, color = "#ff0000", seconds = 2 } }
  end`;
  const scenario = `world = { size = [100, 100], rules = "game.lua" }`;
  const server = await Server.startGame(t, scenario, rules, "--admin-token", adminToken);
  const page = await openPage(t, browser, `http://${server.address}/`);
  await shows(page, "#state", /Playing/);
  const admin = server.connect({ spectator: true, adminToken });
  await admin.ready();
  const marks = async (): Promise<string> => {
    const meters = (await middleRowOf(page)).flatMap((color, x) =>
      red(color) > 100 && (color & 0xff) < 40 ? Math.round(50 + (x - 400) / 10) : [],
    );
    return [...new Set(meters)].join();
  };
  await admin.command({ what: { case: "pause", value: {} } });
  await admin.call("draw");
  await admin.command({ what: { case: "step", value: { ticks: 48 } } });
  await eventually(async () => (await marks()) === "25,65,85");
  await admin.command({ what: { case: "resume", value: {} } });
  await eventually(async () => (await marks()) === "");
});

test("a shot draws nothing unless the script sends an event", async (t) => {
  const server = await Server.start(t, GALLERY);
  const page = await openPage(t, browser, `http://${server.address}/`);
  await shows(page, "#values", /^score0/);
  await page.mouse.move(100, 250);
  await frames(page, 10);
  const floor = await pixelsOf(page, FLOOR);
  await page.mouse.down();
  await frames(page, 1);
  assert.equal(await pixelsOf(page, FLOOR), floor);
  await shows(page, "#messages p", /^missed$/);
});
