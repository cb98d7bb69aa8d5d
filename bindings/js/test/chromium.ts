// Headless Chromium for a test file. Set CHROMIUM to choose the browser, and P2D_SCREENSHOTS to a folder for pictures.
import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { after, afterEach } from "node:test";
import { chromium, type Page } from "playwright-core";

const executablePath = process.env.CHROMIUM ?? execSync("command -v chromium", { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath, args: ["--disable-gpu"] });
after(() => browser.close());

const problems: string[] = [];
afterEach(() => assert.deepEqual(problems.splice(0), []));

/** Gives each loop a first timestamp earlier than any clock reading, and a second earlier than that. */
function startWithEarlyFrames(): void {
  const request = requestAnimationFrame;
  const early = new WeakMap<FrameRequestCallback, number[]>();
  globalThis.requestAnimationFrame = (callback) => {
    if (!early.has(callback)) early.set(callback, [-1, -2]);
    return request((time) => callback(early.get(callback)!.shift() ?? time));
  };
}

/** Opens a page whose first frames run backward. An error on it fails the test. */
export async function openPage(address: string): Promise<Page> {
  const page = await browser.newPage({ viewport: { width: 1200, height: 720 } });
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  await page.addInitScript(startWithEarlyFrames);
  await page.goto(address);
  return page;
}

/** Serves on a free port while the tests run, and returns the address. */
export async function serve(listener: RequestListener): Promise<string> {
  const server = createServer(listener).listen(0, "127.0.0.1").unref();
  await once(server, "listening");
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** How many pixels of the page's canvas have the colour 0xRRGGBB, after the next frame. */
export function countPixels(page: Page, color: number): Promise<number> {
  return page.evaluate(async (wanted) => {
    await new Promise(requestAnimationFrame);
    const canvas = document.querySelector("canvas")!;
    const pixels = new DataView(canvas.getContext("2d")!.getImageData(0, 0, canvas.width, canvas.height).data.buffer);
    let count = 0;
    for (let at = 0; at < pixels.byteLength; at += 4) count += Number(pixels.getUint32(at) >>> 8 === wanted);
    return count;
  }, color);
}

export async function keepScreenshot(page: Page, name: string): Promise<void> {
  const folder = process.env.P2D_SCREENSHOTS;
  if (folder) await page.screenshot({ path: `${folder}/${name}.png` });
}
