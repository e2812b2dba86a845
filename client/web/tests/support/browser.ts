// The system's Chromium, and what is on a screen.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, type BrowserContextOptions, chromium, type Page } from "playwright-core";
import { DEADLINE_MS, eventually, type Scope } from "./process.js";

export const DESKTOP: BrowserContextOptions = { viewport: { width: 800, height: 500 } };
export const PHONE: BrowserContextOptions = { viewport: { width: 390, height: 760 }, hasTouch: true, isMobile: true };

const PLAYER_COLOR = 0x5ad18a;

export function launchBrowser(): Promise<Browser> {
  const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find((path) => existsSync(path));
  assert.ok(executablePath, "there is no chromium on the path; install it, or name a browser in CHROMIUM");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/** The test fails if the page throws, breaks its content policy, or asks anything of another host. */
export async function openPage(scope: Scope, browser: Browser, url: string, device = DESKTOP): Promise<Page> {
  const page = await browser.newPage({ ...device, locale: "en-GB" });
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
    await page.context().close();
    assert.deepEqual(faults, []);
  });
  await page.goto(url);
  return page;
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
