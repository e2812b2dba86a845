// The system's Chromium, and what is on a screen.

import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import {
  type Browser,
  type BrowserContext,
  type BrowserContextOptions,
  type CDPSession,
  chromium,
  type Locator,
  type Page,
} from "playwright-core";
import type { Vec2 } from "../../sdk/vec2.js";
import { DEADLINE_MS, eventually, type Scope } from "./process.js";

export const DESKTOP: BrowserContextOptions = { viewport: { width: 800, height: 500 } };
export const PHONE = phone(390, 760);

const PLAYER_COLOR = 0x5ad18a;

export function phone(width: number, height: number): BrowserContextOptions {
  return { viewport: { width, height }, hasTouch: true, isMobile: true };
}

export function launchBrowser(): Promise<Browser> {
  const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find((path) => existsSync(path));
  assert.ok(executablePath, "there is no chromium on the path; install it, or name a browser in CHROMIUM");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/** The test fails if the page throws, breaks its content policy, or asks anything of another host. */
export async function openPage(scope: Scope, browser: Browser, url: string, device = DESKTOP): Promise<Page> {
  const context = await browser.newContext({ ...device, locale: "en-GB" });
  const page = await context.newPage();
  const faults: string[] = [];
  page.setDefaultTimeout(DEADLINE_MS);
  page.on("pageerror", (error) => faults.push(String(error)));
  page.on("console", (message) => {
    if (message.type() === "error" && !message.text().startsWith("WebSocket")) faults.push(message.text());
  });
  page.on("request", (request) => {
    if (new URL(request.url()).host !== new URL(url).host) faults.push(`asked for ${request.url()}`);
  });
  scope.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  if (process.env.DROVER_PAGE) await servePageFrom(context, process.env.DROVER_PAGE);
  await page.goto(url);
  return page;
}

/** Puts a freshly built page in place of the page that is compiled into the server. The server's headers stay. */
async function servePageFrom(context: BrowserContext, folder: string): Promise<void> {
  // Chromium does not count a page that was intercepted as coming from the loopback.
  await context.grantPermissions(["local-network-access"]);
  await context.route(/\/(page\.js|page\.css|(\?.*)?)$/, async (route) => {
    const file = new URL(route.request().url()).pathname.slice(1) || "index.html";
    await route.fulfill({ response: await route.fetch(), body: readFileSync(join(folder, file)) });
  });
}

/** Waits until a visible element's text matches. */
export async function shows(page: Page, selector: string, pattern: RegExp): Promise<void> {
  let texts: string[] = [];
  const read = (): Promise<string[]> => page.locator(`${selector}:visible`).allTextContents();
  await eventually(
    async () => (texts = await read()).some((text) => pattern.test(text)),
    () => `${String(pattern)} in ${selector}, which has ${JSON.stringify(texts)}`,
  );
}

export const button = (page: Page, name: string): Locator => page.getByRole("button", { name, exact: true });

export const focusedId = (page: Page): Promise<string | undefined> => page.evaluate(() => document.activeElement?.id);

export async function middleOf(element: Locator): Promise<Vec2> {
  const box = await eventually(() => element.boundingBox());
  return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
}

/** Several fingers on a touch screen, each known by a number. Playwright itself can only tap. */
export class Hand {
  private readonly fingers = new Map<number, Vec2>();

  private constructor(private readonly session: CDPSession) {}

  static async on(page: Page): Promise<Hand> {
    return new Hand(await page.context().newCDPSession(page));
  }

  /** The fingers land at the same moment. */
  async press(...fingers: [id: number, x: number, y: number][]): Promise<void> {
    for (const [id, x, y] of fingers) this.fingers.set(id, { x, y });
    await this.session.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: this.points });
  }

  async slide(id: number, x: number, y: number): Promise<void> {
    this.fingers.set(id, { x, y });
    await this.session.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: this.points });
  }

  async lift(id: number): Promise<void> {
    const touchPoints = this.points.filter((point) => point.id === id);
    this.fingers.delete(id);
    await this.session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints });
  }

  /** The touches carry their own times, so that they are a double tap however slow the machine is. */
  async doubleTap(x: number, y: number): Promise<void> {
    const startS = Date.now() / 1000;
    for (const [step, type] of (["touchStart", "touchEnd", "touchStart", "touchEnd"] as const).entries()) {
      await this.session.send("Input.dispatchTouchEvent", {
        type,
        touchPoints: [{ x, y }],
        timestamp: startS + step / 20,
      });
    }
  }

  private get points(): { id: number; x: number; y: number }[] {
    return [...this.fingers].map(([id, at]) => ({ id, ...at }));
  }
}

/** Waits until the page has drawn this many more frames, and so has acted on all earlier input. */
export async function frames(page: Page, count: number): Promise<void> {
  for (let frame = 0; frame < count; frame++) await page.evaluate(() => new Promise(requestAnimationFrame));
}

/** How many pixels of the middle row have a colour. The width of an agent on that row shows the zoom. */
export async function pixelsOf(page: Page, color: number): Promise<number> {
  return (await middleRowOf(page)).filter((pixel) => pixel === color).length;
}

/** For each player drawn on a row of 0xRRGGBB pixels, whether it is left of, at or right of the middle. */
export function playersOn(row: readonly number[]): string[] {
  const sides = row.flatMap((color, x) => {
    const offset = x - row.length / 2;
    if (color !== PLAYER_COLOR) return [];
    return Math.abs(offset) < 20 ? "middle" : offset < 0 ? "left" : "right";
  });
  return [...new Set(sides)];
}

export function middleRowOf(page: Page): Promise<number[]> {
  return page.locator("canvas").evaluate((canvas: HTMLCanvasElement) => {
    const pixels = canvas.getContext("2d")?.getImageData(0, canvas.height >> 1, canvas.width, 1).data ?? [];
    const view = new DataView(Uint8Array.from(pixels).buffer);
    return Array.from({ length: canvas.width }, (_, x) => view.getUint32(4 * x) >>> 8);
  });
}

/** Of a screen in the XWD format, as Xvfb keeps it. */
export function middleRowOfXwd(xwd: Buffer): number[] {
  const [header, width, height, rowBytes, colors] = [0, 4, 5, 12, 19].map((field) => xwd.readUInt32BE(4 * field));
  assert.ok(header && width && height && rowBytes && colors !== undefined);
  const start = header + 12 * colors + rowBytes * (height >> 1);
  return Array.from({ length: width }, (_, x) => xwd.readUInt32LE(start + 4 * x) & 0xffffff);
}
