import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import * as p2 from "libp2d";

const wasm = readFileSync(new URL(import.meta.resolve("libp2d/p2d.wasm")));

test("the module is at most 570 KB", () => {
  assert.ok(wasm.length <= 570_000, `${wasm.length} bytes`);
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

const PRELUDE = `
import * as p2 from "libp2d";
await p2.init();
const world = new p2.World();
const [body, other] = [0, 2].map((x) => world.bodies.create({ type: "dynamic", position: { x, y: 0 } }));
for (const each of [body, other]) world.shapes.create(each, p2.box(1, 1));
`;

for (const page of ["node_modules/libp2d/README.md", `${process.env.P2D_SOURCE}/../../docs/javascript.md`]) {
  test(`the examples in ${page.split("/").at(-1)} run`, () => {
    const blocks = [...readFileSync(page, "utf8").matchAll(/^```js\n(.*?)^```/gms)].map((match) => match[1]);
    assert.ok(blocks.length > 0);
    for (const block of blocks) {
      const input = block.startsWith("import") ? block : PRELUDE + block;
      execFileSync(process.execPath, ["--input-type=module"], { input });
    }
  });
}
