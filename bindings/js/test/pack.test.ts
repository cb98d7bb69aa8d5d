// test.sh shows that packing builds: it deletes the last build first. This is the case where it cannot.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { test } from "node:test";
import { inSource } from "./common.js";

function packUnbuilt(compiler: string) {
  const cwd = mkdtempSync(resolve("unbuilt-"));
  for (const file of ["package.json", "build.sh"]) cpSync(inSource(file), join(cwd, file));
  const env = { ...process.env, WASM_CC: compiler };
  const { status, stderr } = spawnSync("npm", ["pack"], { cwd, env, encoding: "utf8" });
  assert.notEqual(status, 0);
  assert.ok(!readdirSync(cwd).some((file) => file.endsWith(".tgz")));
  return stderr;
}

test("packing without a tool names it, says how to get it, and leaves no tarball", () => {
  assert.match(packUnbuilt("no-such-clang"), /no-such-clang is not installed.*\.\/run wasm/s);
});

test("packing stops when a later part of the build fails", () => {
  assert.match(packUnbuilt("true"), /cannot build the WebAssembly module/);
});
