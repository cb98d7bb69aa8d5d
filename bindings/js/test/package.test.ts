import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import * as p2 from "libp2d";

const wasm = readFileSync(new URL(import.meta.resolve("libp2d/p2d.wasm")));

test("the module is at most 580 KB", () => {
  assert.ok(wasm.length <= 580_000, `${wasm.length} bytes`);
});

test("loading is required, can be retried, and happens once", async () => {
  assert.throws(() => new p2.World(), /await init\(\) first/);
  await assert.rejects(p2.init(new Uint8Array(8)), WebAssembly.CompileError);
  await p2.init(await WebAssembly.compile(wasm));
  const world = new p2.World();
  const body = world.bodies.create();
  await p2.init();
  assert.ok(world.bodies.isValid(body));
  assert.equal(p2.version(), JSON.parse(readFileSync("node_modules/libp2d/package.json", "utf8")).version);
});

test("the entry for dev servers has the same exports, and carries the same module", () => {
  const program = `
    import * as p2 from "libp2d";
    const compile = WebAssembly.compile;
    WebAssembly.compile = (bytes) => (console.log(Buffer.from(bytes).toString("base64")), compile(bytes));
    process.getBuiltinModule = globalThis.fetch = undefined;
    await Promise.all([p2.init(), p2.init()]);
    console.log(p2.version(), Object.keys(p2).join());`;
  const flags = ["--conditions=development", "--input-type=module"];
  const lines = execFileSync(process.execPath, flags, { input: program, encoding: "utf8" }).trim().split("\n");
  assert.ok(wasm.equals(Buffer.from(lines[0], "base64")));
  assert.deepEqual(lines.slice(1), [`${p2.version()} ${Object.keys(p2).join()}`]);
});
