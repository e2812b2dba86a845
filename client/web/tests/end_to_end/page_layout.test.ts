// On small screens, upright and on their side, no panel covers the player or another panel, or is cut off.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { after, before, test } from "node:test";
import type { Browser, Page } from "playwright-core";
import { type Box, overlaps } from "../../sdk/capsule.js";
import { button, launchBrowser, openPage, phone, shows } from "../support/browser.js";
import { Server } from "../support/server.js";

let browser: Browser;
before(async () => (browser = await launchBrowser()));
after(() => browser.close());

const SCREENS = [
  [390, 720],
  [844, 340],
  [568, 280],
  [320, 480],
  [800, 500],
] as const;
/** The player's ring and name are within this many pixels of the middle. */
const PLAYER_PIXELS = 26;
const MIN_BUTTON_PIXELS = 44;

interface Part extends Box {
  readonly text: string;
  /** Whether the screen's edge or an ancestor hides some of it. */
  readonly cutOff: boolean;
}

/** The visible elements that match, all measured in one frame. */
function partsOf(page: Page, selector: string): Promise<Part[]> {
  return page.evaluate((query) => {
    const visible = [...document.querySelectorAll(query)].filter((element) => element.checkVisibility());
    return visible.map((element) => {
      const { left, top, right, bottom } = element.getBoundingClientRect();
      const limits = [new DOMRect(0, 0, innerWidth, innerHeight)];
      for (let parent = element.parentElement; parent && parent !== document.body; parent = parent.parentElement) {
        if (getComputedStyle(parent).overflowY !== "visible") limits.push(parent.getBoundingClientRect());
      }
      const cutOff = limits.some(
        (to) => left < to.left - 1 || top < to.top - 1 || right > to.right + 1 || bottom > to.bottom + 1,
      );
      return { text: element.textContent, min: { x: left, y: top }, max: { x: right, y: bottom }, cutOff };
    });
  }, selector);
}

function assertWholeAndApart(parts: readonly Part[]): void {
  for (const [index, part] of parts.entries()) {
    assert.ok(!part.cutOff, `"${part.text}" is cut off`);
    for (const other of parts.slice(0, index))
      assert.ok(!overlaps(part, other), `"${part.text}" is on "${other.text}"`);
  }
}

async function assertButtonsSuitFingers(page: Page): Promise<void> {
  for (const { text, min, max } of await partsOf(page, "button")) {
    assert.ok(Math.min(max.x - min.x, max.y - min.y) >= MIN_BUTTON_PIXELS, `"${text}" is too small`);
  }
}

for (const [width, height] of SCREENS) {
  test(`at ${width} x ${height}, the player, every value, the hint and the newest message are in view`, async (t) => {
    const adminToken = randomUUID();
    const server = await Server.start(t, "horde", "--admin-token", adminToken);
    const admin = server.connect({ spectator: true, adminToken });
    await admin.ready();
    const page = await openPage(t, browser, `http://${server.address}/?name=${"W".repeat(64)}`, phone(width, height));
    await shows(page, "#values", /^health.*score.*wave.*zombies/);
    await shows(page, "#link", /kB\/s/);
    for (const number of [1, 2, 3, 4]) {
      const text = `Message ${number}: hold the town, since the plaza heals you`;
      await admin.command({ what: { case: "say", value: { text } } });
    }
    await shows(page, "#messages p", /^Message 4/);

    const min = { x: width / 2 - PLAYER_PIXELS, y: height / 2 - PLAYER_PIXELS };
    const max = { x: width / 2 + PLAYER_PIXELS, y: height / 2 + PLAYER_PIXELS };
    const panels = await partsOf(page, "#hud .panel, #messages p, #actions button");
    assertWholeAndApart([{ text: "the player", min, max, cutOff: false }, ...panels]);
    await assertButtonsSuitFingers(page);
    assert.ok(await button(page, "Watch").isVisible());
  });

  test(`at ${width} x ${height}, a list of choices and a line to type show whole`, async (t) => {
    const server = await Server.start(t, "skirmish");
    const page = await openPage(t, browser, `http://${server.address}/`, phone(width, height));
    await shows(page, "#messages p", /^Prices/);
    for (const action of ["buy", "chat"]) {
      await button(page, action).tap();
      assertWholeAndApart(await partsOf(page, "#hud .panel, #actions button"));
      assertWholeAndApart(await partsOf(page, "#prompt :is(input, button)"));
      await assertButtonsSuitFingers(page);
      await button(page, "Close").tap();
    }
  });

  test(`at ${width} x ${height}, the token form and the notice show whole`, async (t) => {
    const server = await Server.start(t, "chase", "--token-secret", randomUUID());
    const page = await openPage(t, browser, `http://${server.address}/#token=wrong`, phone(width, height));
    await shows(page, "#refusal", /does not work/);
    assertWholeAndApart(await partsOf(page, "#join :is(h1, p, input, button)"));
    await assertButtonsSuitFingers(page);
    await button(page, "Cancel").tap();
    await shows(page, "#notice", /does not work/);
    assertWholeAndApart(await partsOf(page, "#notice > *"));
  });
}
