// Follows the manual's "A first game" in an empty folder, and plays the result.
import assert from "node:assert/strict";
import { execSync, spawn } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { after, before, test, type TestContext } from "node:test";
import { stripVTControlCharacters } from "node:util";
import * as p2 from "libp2d";
import { countPixels, keepScreenshot, openPage } from "./chromium.js";
import { blocksUnder } from "./manual.js";

// Not below this folder, where the game would find the tests' packages.
const cwd = mkdtempSync(join(tmpdir(), "p2d-game-"));
after(() => rmSync(cwd, { recursive: true }));
const env = { ...process.env, npm_config_prefer_offline: "true" };

const blocks = blocksUnder("A first game");
const [setup, commands] = blocks.filter(({ language }) => language === "sh").map(({ code }) => code.trim().split("\n"));
const [typeCheck, devServer, build, preview] = commands;

function run(command: string): void {
  try {
    execSync(`exec 2>&1; ${command}`, { cwd, env, encoding: "utf8" });
  } catch (error) {
    assert.fail(`${command}\n${(error as { stdout: string }).stdout}`);
  }
}

/** Starts a server that lasts as long as the test, and returns the address that it prints. */
async function start(t: TestContext, command: string): Promise<string> {
  // In a process group of its own, so that the shell, npx and Vite end together.
  const server = spawn(command, { cwd, env, shell: true, detached: true, stdio: ["pipe", "pipe", "inherit"] });
  t.after(() => server.exitCode ?? process.kill(-server.pid!));
  for await (const line of createInterface(server.stdout)) {
    const address = stripVTControlCharacters(line).match(/http:\/\/localhost:\d+/);
    if (address) return address[0];
  }
  assert.fail(`${command} printed no address`);
}

async function play(t: TestContext, address: string, name: string): Promise<void> {
  const page = await openPage(address);
  t.after(() => page.close());
  await page.waitForFunction(() => {
    const canvas = document.querySelector("canvas")!;
    return canvas.getContext("2d")!.getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean);
  });
  assert.ok((await countPixels(page, p2.colors.kinematic)) > 0, "the hero is drawn");
  assert.match(await page.locator("p").innerText(), /Reach the coin/);
  await keepScreenshot(page, name);
  for (const key of ["ArrowRight", "ArrowUp"]) await page.keyboard.down(key);
  await page.getByText("You win!").waitFor();
}

before(() => {
  for (const command of setup) run(command.replace("path/to", `"${dirname(process.env.P2D_TARBALL!)}"`));
  for (const { file, code } of blocks) if (file) writeFileSync(join(cwd, file), code);
});

test("the game passes the type check, which knows the package's types", (t) => {
  assert.equal(commands.length, 4, "a new command needs a test");
  run(typeCheck);
  const { code } = blocks.find(({ file }) => file === "main.ts")!;
  t.after(() => writeFileSync(join(cwd, "main.ts"), code));
  writeFileSync(join(cwd, "main.ts"), `${code}world.step("soon");`);
  assert.throws(() => run(typeCheck), /TS2345/);
});

test("the game can be won under the dev server", async (t) => {
  await play(t, await start(t, devServer), "game-dev");
});

test("the built game can be won, and has the module only as a file", async (t) => {
  run(build);
  const assets = join(cwd, "dist/assets");
  const large = readdirSync(assets).filter((file) => statSync(join(assets, file)).size > 100_000);
  assert.match(large.join(), /^p2d-[\w-]+\.wasm$/);
  await play(t, await start(t, preview), "game-built");
});
