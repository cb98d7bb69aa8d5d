// Drives the demo page of the installed package.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as p2 from "libp2d";
import sirv from "sirv";
import { countPixels, keepScreenshot, openPage, serve } from "./chromium.js";
import { newWorld, run } from "./common.js";

declare const demo: { world: p2.World; painter: p2.CanvasPainter; hero: p2.BodyId };

const page = await openPage(`${await serve(sirv("node_modules/libp2d"))}/demo/`);
await page.waitForFunction(() => "demo" in globalThis);

const nextFrame = () => page.evaluate(() => new Promise(requestAnimationFrame));

async function openScene(name: string, paused: boolean): Promise<void> {
  await page.getByLabel("Pause").setChecked(paused);
  await page.getByLabel("Scene").selectOption(name);
  await page.getByRole("button", { name: "Reset" }).click();
}

function stepInPage(seconds: number): Promise<bigint> {
  return page.evaluate((steps) => {
    for (let i = 0; i < steps; i++) demo.world.step(1 / 60);
    return demo.world.hash();
  }, seconds * 60);
}

test("the demo runs on after frames whose time goes backward", async () => {
  const start = await page.evaluate(() => String(demo.world.hash()));
  await page.waitForFunction((start) => String(demo.world.hash()) !== start, start);
  assert.match(await page.locator("#readout").innerText(), /^\d+ bodies/);
});

for (const name of await page.locator("option").allTextContents()) {
  test(`the ${name} scene is drawn, and gives the same hash as Node.js`, async () => {
    await openScene(name, true);
    const world = newWorld();
    world.load(new Uint8Array(await page.evaluate(() => [...demo.world.save()])));
    run(world, 2);
    assert.equal(await stepInPage(2), world.hash());
    assert.ok((await countPixels(page, p2.colors.dynamic)) + (await countPixels(page, p2.colors.asleep)) > 100);
    await keepScreenshot(page, name);
  });
}

test("contacts are red, normals green and penetration yellow, while they are switched on", async () => {
  await openScene("Playground", true);
  // Sinks a box into the floor, so that there is an overlap to see.
  await page.evaluate(() => demo.world.bodies.setPose(demo.hero, { x: 0, y: 0 }, 0));
  await stepInPage(1 / 60);
  for (const [label, color] of [
    ["Contact points", 0xff0000],
    ["Normals", 0x00ff00],
    ["Penetration", 0xffff00],
  ] as const) {
    await page.getByLabel(label).check();
    assert.ok((await countPixels(page, color)) > 0, label);
    await page.getByLabel(label).uncheck();
    assert.equal(await countPixels(page, color), 0, label);
  }
});

test("the mouse drags a body, and lets go", async () => {
  // Paused until it is held, or on a slow machine it would fall away from the pointer.
  await openScene("Playground", true);
  await nextFrame();
  const canvas = (await page.locator("canvas").boundingBox())!;
  const from = await page.evaluate(() => demo.painter.toPixel(demo.world.bodies.position(demo.hero)));
  const to = { x: from.x - 40, y: from.y - 120 };
  await page.mouse.move(canvas.x + from.x, canvas.y + from.y);
  await page.mouse.down();
  await page.getByLabel("Pause").dispatchEvent("click");
  await page.mouse.move(canvas.x + to.x, canvas.y + to.y, { steps: 4 });
  // At rest there: let go as it flies past, it would be thrown onto the bridge.
  await page.waitForFunction((to) => {
    const { x, y } = demo.painter.toPixel(demo.world.bodies.position(demo.hero));
    const velocity = demo.world.bodies.velocity(demo.hero);
    return Math.hypot(x - to.x, y - to.y) < 5 && Math.hypot(velocity.x, velocity.y) < 0.5;
  }, to);
  await page.mouse.up();
  await page.waitForFunction((y) => demo.painter.toPixel(demo.world.bodies.position(demo.hero)).y > y + 60, to.y);
});

test("the keyboard walks the character", async () => {
  await openScene("Level", false);
  const start = await page.evaluate(() => demo.world.bodies.position(demo.hero).x);
  await page.keyboard.down("ArrowRight");
  await page.waitForFunction((x) => demo.world.bodies.position(demo.hero).x > x + 1, start);
  await page.keyboard.up("ArrowRight");
});
