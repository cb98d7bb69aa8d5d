// Loading over HTTP, with no bundler.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import sirv from "sirv";
import { openPage, serve } from "./chromium.js";
import { blocksUnder } from "./manual.js";

const { version } = JSON.parse(readFileSync("node_modules/libp2d/package.json", "utf8"));
writeFileSync("index.html", blocksUnder("Loading the module")[0].code);

test("the manual's page with an import map loads the module", async () => {
  const page = await openPage(await serve(sirv(".", { dev: true })));
  assert.equal(await page.getByText("libp2d").innerText(), `libp2d ${version}`);
});

test("a page that is served in place of the module is refused, with advice", async () => {
  const files = sirv(".", { dev: true });
  const address = await serve((request, response) =>
    request.url!.endsWith(".js") ? files(request, response) : response.end("<!doctype html>"),
  );
  const page = await openPage(address);
  const loading = page.evaluate(async (path) => (await import(path)).init(), "/node_modules/libp2d/dist/index.js");
  await assert.rejects(loading, /p2d\.wasm: it is not WebAssembly\. Pass init\(\) the URL/);
});
