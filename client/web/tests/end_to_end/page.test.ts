// The page's main jobs, in a real browser and with the real server. The other page_*.test.ts files each take one topic.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { after, before, test } from "node:test";
import type { Browser } from "playwright-core";
import { distance } from "../../sdk/vec2.js";
import {
  DESKTOP,
  launchBrowser,
  middleRowOf,
  middleRowOfXwd,
  openPage,
  PHONE,
  playersOn,
  shows,
} from "../support/browser.js";
import { eventually, Process, program, run, temporaryFolder } from "../support/process.js";
import { GALLERY, ONE_WOLF, OPEN_FIELD, sees, Server } from "../support/server.js";

let browser: Browser;
before(async () => (browser = await launchBrowser()));
after(() => browser.close());

test("keys and the mouse move the player, a chaser follows, and a restart is survived", async (t) => {
  const server = await Server.start(t, ONE_WOLF, "--resume-window", "1");
  const watcher = server.connect({ spectator: true });
  const page = await openPage(t, browser, `http://${server.address}/`);
  await shows(page, "#link", /^Playing \d+ ms · [\d.]+ kB\/s$/);

  await page.keyboard.down("ArrowUp");
  await sees(watcher, "player", ({ x, y }) => x === 50 && y < 46);
  await page.keyboard.up("ArrowUp");
  await page.keyboard.down("d");
  await sees(watcher, "player", ({ x }) => x > 54);
  await page.keyboard.up("d");
  const stopped = await sees(watcher, "player", ({ vx, vy }) => vx === 0 && vy === 0);
  await sees(watcher, "wolf", (wolf) => wolf.x > 53 && wolf.y < 47);
  await shows(page, "#values", /^caught[1-9]/);
  await page.mouse.click(340, 310);
  await sees(watcher, "player", ({ x, y }) => x < stopped.x - 2 && y > stopped.y + 2);

  await server.process.stop();
  await shows(page, "#notice", /Reconnecting.*shutting down/s);
  await shows(page, "#state", /Connecting/); // it is redrawn later than the notice, and would still say Playing
  await server.startAgain();
  await shows(page, "#state", /Playing/);
  assert.ok(await page.locator("#notice").isHidden());
  await page.keyboard.down("s");
  await sees(watcher, "player", ({ x, y }) => x === 50 && y > 54);

  await page.goto("about:blank");
  await eventually(async () => (await server.status("players")) === 0);
});

test("a name shows as typed, and one can watch instead", async (t) => {
  const server = await Server.start(t, OPEN_FIELD);
  const other = server.connect({ name: "<img src=x>" });
  const page = await openPage(t, browser, `http://${server.address}/`);
  await page.getByRole("button", { name: "guest" }).click();
  await page.getByLabel("Name").pressSequentially("<b>x</b> was");
  await page.keyboard.press("Enter");
  await shows(page, "#players li", /^<b>x<\/b> was$/);
  await shows(page, "#players li", /^<img src=x>$/);
  assert.equal(await page.locator("#hud b, #hud img").count(), 0);
  await eventually(() => [...(other.world?.names.values() ?? [])].includes("<b>x</b> was"));

  await page.reload();
  await page.getByRole("button", { name: "<b>x</b> was" }).click();
  await page.getByRole("button", { name: "Watch", exact: true }).click();
  await shows(page, "#state", /Watching/);
  await eventually(async () => playersOn(await middleRowOf(page)).join() === "middle");
  await page.mouse.move(400, 300);
  await page.mouse.down();
  await page.mouse.move(500, 300);
  await eventually(async () => playersOn(await middleRowOf(page)).join() === "right");
});

test("actions are aimed by mouse and by button, and values and messages show as text", async (t) => {
  const server = await Server.start(t, GALLERY);
  const page = await openPage(t, browser, `http://${server.address}/`);
  await shows(page, "#values", /^score0round3$/);
  await page.mouse.click(300, 250);
  await shows(page, "#messages p", /^missed$/);
  await page.getByRole("button", { name: "shoot" }).hover();
  await page.mouse.down();
  await shows(page, "#values", /^score([2-9]|\d\d)/);
  await page.mouse.up();
  await page.mouse.click(300, 250, { button: "right" });
  await shows(page, "#messages p", /^<i>hello<\/i>$/);
  assert.equal(await page.locator("#hud i").count(), 0);
});

test("a full server is waited for", async (t) => {
  const server = await Server.start(t, OPEN_FIELD, "--max-clients", "1");
  const first = server.connect();
  await first.ready();
  const page = await openPage(t, browser, `http://${server.address}/`);
  await shows(page, "#notice", /The server is full.*as soon as there is room/s);
  first.close();
  await shows(page, "#state", /Playing/);
});

test("over TLS, a join token is asked for, or taken from the address and then hidden", async (t) => {
  const cwd = temporaryFolder(t);
  const certificate = "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout key.pem -out cert.pem";
  await run(t, "openssl", certificate.split(" "), { cwd });
  const secret = ["--token-secret", randomUUID()];
  const tls = ["--tls-cert", `${cwd}/cert.pem`, "--tls-key", `${cwd}/key.pem`];
  const server = await Server.start(t, OPEN_FIELD, ...secret, ...tls);
  const mint = (role: string): Promise<string> =>
    run(t, program("drover-server"), ["token", "--role", role, ...secret]);

  const page = await openPage(t, browser, `https://${server.address}/`, { ...DESKTOP, ignoreHTTPSErrors: true });
  await shows(page, "#refusal", /token/);
  await page.getByLabel("Join token").fill(await mint("player"));
  await page.getByRole("button", { name: "Play" }).click();
  await shows(page, "#state", /Playing/);

  await page.goto(`https://${server.address}/?name=Ada#token=${await mint("spectator")}`);
  await shows(page, "#state", /Watching/);
  assert.equal(page.url(), `https://${server.address}/?name=Ada`);
});

test("on a phone, a tap sends the player to a place and a dragged finger steers it", async (t) => {
  const server = await Server.start(t, OPEN_FIELD);
  const watcher = server.connect({ spectator: true });
  const page = await openPage(t, browser, `http://${server.address}/`, PHONE);
  await shows(page, "#hint", /Drag to move/);
  await shows(page, "#state", /Playing/);
  await page.touchscreen.tap(195, 330);
  await sees(watcher, "player", (player) => distance(player, { x: 50, y: 45 }) < 0.1);

  const finger = await page.context().newCDPSession(page);
  await finger.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ x: 200, y: 600 }] });
  await finger.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: [{ x: 120, y: 600 }] });
  await sees(watcher, "player", ({ x }) => x < 46);
});

test("a swarm of 5,000 is drawn, each where it stands", async (t) => {
  const server = await Server.start(
    t,
    `${OPEN_FIELD}kinds.ant = { color = "#123456", shape = "disc" }
    spawns = [{ kind = "ant", count = 4999, area = [30, 53, 40, 15] }, { kind = "ant", at = [60, 50] }]`,
  );
  const page = await openPage(t, browser, `http://${server.address}/`);
  await shows(page, "#in-view", /^5,001 in view$/);
  const ant = (await middleRowOf(page)).flatMap((color, x) => (color === 0x123456 ? x : []));
  // At 10 pixels a metre, it is a disc of radius 5 with a nose to the right.
  assert.ok(ant.length >= 8 && ant.every((x) => x >= 495 && x < 508), `it is drawn at ${ant.join()}`);
});

test("a browser player and an SFML player see each other", async (t) => {
  const server = await Server.start(t, "world.size = [400, 400]");
  const folder = temporaryFolder(t);
  const screen = new Process(t, "Xvfb", [
    "-displayfd",
    "1",
    "-screen",
    "0",
    "640x480x24",
    "-nolisten",
    "tcp",
    "-fbdir",
    folder,
  ]);
  const env = { DISPLAY: `:${(await screen.prints(/^(\d+)\n/m))[1] ?? ""}` };
  const size = ["--width", "640", "--height", "480", "--frame-rate", "10"];
  new Process(t, program("drover-client"), ["--connect", server.address, "--name", "native", ...size], { env });
  await run(t, "xdotool", ["search", "--sync", "--name", "Drover", "windowmove", "0", "0"], { env });
  const inViewer = (): string => playersOn(middleRowOfXwd(readFileSync(`${folder}/Xvfb_screen0`))).join();
  await eventually(() => inViewer() === "middle", inViewer);

  const page = await openPage(t, browser, `http://${server.address}/`);
  await shows(page, "#players li", /^native$/);
  await page.mouse.click(480, 250);
  await eventually(async () => playersOn(await middleRowOf(page)).join() === "left,middle");
  await eventually(() => inViewer() === "middle,right", inViewer);
});
