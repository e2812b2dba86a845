// Actions that take a selection, a choice or text. The player is in the middle of the screen, with 10 pixels to a metre.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import type { Browser, BrowserContextOptions, Page } from "playwright-core";
import { button, DESKTOP, frames, Hand, launchBrowser, openPage, PHONE, shows } from "../support/browser.js";
import type { Scope } from "../support/process.js";
import { sees, Server } from "../support/server.js";

let browser: Browser;
before(async () => (browser = await launchBrowser()));
after(() => browser.close());

const SCENARIO = `world = { size = [100, 100], rules = "game.lua" }
kinds.unit.radius = 0.5
actions.shoot.rate = 30
actions.order = { takes = "selection", rate = 30 }
actions.buy = { takes = "choice", choices = ["sword", "<b>axe</b>"], key = "B", rate = 1 }
actions.chat = { takes = "text", key = "T", rate = 30 }
`;
/** The player is agent 1. It owns 2, 3 and 4, which stand in a row above it, and does not own 5. */
const RULES = `function on_join(player)
  for x = 45, 55, 5 do drover.spawn { kind = "unit", at = { x, 45 }, owner = player } end
  drover.spawn { kind = "unit", at = { 52.5, 45 } }
end

function on_action(_, action, aim, data)
  drover.say(action .. " " .. (data and drover.json.encode(data) or "") .. " at " .. math.floor(aim.x + 0.5))
end`;

async function openGame(scope: Scope, device: BrowserContextOptions): Promise<{ page: Page; server: Server }> {
  const server = await Server.startGame(scope, SCENARIO, RULES);
  const page = await openPage(scope, browser, `http://${server.address}/`, device);
  await shows(page, "#in-view", /^5 in view$/);
  await frames(page, 10);
  return { page, server };
}

test("the left button selects owned units by a box or a click, and the right button orders them", async (t) => {
  const { page } = await openGame(t, DESKTOP);
  await page.mouse.click(300, 250, { button: "right" });
  await shows(page, "#messages p", /^order {"units":\[2,3,4\]} at 40$/);
  await page.mouse.move(470, 220);
  await page.mouse.down();
  await page.mouse.move(380, 180);
  await page.mouse.up();
  await page.mouse.click(310, 250, { button: "right" });
  await shows(page, "#messages p", /^order {"units":\[3,4\]} at 41$/);
  await page.mouse.click(350, 200);
  await page.keyboard.down("Shift");
  await page.mouse.click(450, 200);
  await page.mouse.click(320, 250, { button: "right" });
  await shows(page, "#messages p", /^order {"units":\[2,4\]} at 42$/);
  assert.equal(await page.locator("#messages p", { hasText: "shoot" }).count(), 0);
});

test("on a phone, a tap or a held finger's box selects, and a tap elsewhere orders", async (t) => {
  const { page } = await openGame(t, PHONE);
  await page.touchscreen.tap(145, 330);
  await page.touchscreen.tap(95, 400);
  await shows(page, "#messages p", /^order {"units":\[2\]} at 40$/);
  const hand = await Hand.on(page);
  await hand.press([0, 200, 300]);
  await page.evaluate(() => new Promise((resolve) => setTimeout(resolve, 400)));
  await hand.slide(0, 260, 350);
  await hand.lift(0);
  await button(page, "order").tap();
  await shows(page, "#messages p", /^order {"units":\[3,4\]} at 50$/);
});

test("a choice is picked by a key or a click, shows as text, and waits for the action's rate", async (t) => {
  const { page } = await openGame(t, DESKTOP);
  await page.keyboard.press("b");
  await shows(page, "#prompt button", /<b>axe<\/b>$/);
  await page.keyboard.press("1");
  await page.getByRole("button", { name: "buy" }).click();
  await page.getByRole("button", { name: "axe" }).click();
  await shows(page, "#messages p", /axe/);
  assert.deepEqual(await page.locator("#messages p").allTextContents(), [
    'buy {"choice":"sword"} at 50',
    'buy {"choice":"<b>axe</b>"} at 50',
  ]);
  assert.equal(await page.locator("#hud b").count(), 0);
  assert.ok(await page.locator("#prompt").isHidden());
});

test("typed text moves nothing and does no other action, and Escape sends nothing", async (t) => {
  const { page, server } = await openGame(t, DESKTOP);
  await page.keyboard.type("tnever");
  await page.keyboard.press("Escape");
  await page.keyboard.type("t<i>was</i> 1 b", { delay: 30 });
  await page.keyboard.press("Enter");
  await shows(page, "#messages p", /was/);
  assert.deepEqual(await page.locator("#messages p").allTextContents(), ['chat {"text":"<i>was</i> 1 b"} at 50']);
  await page.keyboard.down("s");
  assert.equal((await sees(server.connect({ spectator: true }), "player", ({ y }) => y > 52)).x, 50);
});

test("on a phone, the buttons open the prompts", async (t) => {
  const { page } = await openGame(t, PHONE);
  await button(page, "buy").tap();
  await button(page, "sword").tap();
  await shows(page, "#messages p", /^buy {"choice":"sword"}/);
  await button(page, "chat").tap();
  await page.keyboard.insertText("привет");
  await button(page, "Send").tap();
  await shows(page, "#messages p", /^chat {"text":"привет"}/);
});

test("on AZERTY, the key in W's place moves the player up, and the player faces the mouse", async (t) => {
  const { page, server } = await openGame(t, DESKTOP);
  await page.mouse.move(400, 350);
  const keyboard = await page.context().newCDPSession(page);
  await keyboard.send("Input.dispatchKeyEvent", { type: "keyDown", code: "KeyW", key: "z" });
  const watcher = server.connect({ spectator: true });
  await sees(watcher, "player", ({ vy, heading }) => vy < 0 && Math.abs(heading - Math.PI / 2) < 0.05);
});
