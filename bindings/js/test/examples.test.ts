// Each example must print just what the comments after its `console.log` calls say.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { basename } from "node:path";
import { test } from "node:test";
import { blocksUnder, MANUAL, readBlocks } from "./manual.js";

const [{ code: start }] = blocksUnder("From C to JavaScript");

const promisedLines = (code: string) => [...code.matchAll(/console\.log\(.*; \/\/ (.*)/g)].map((match) => match[1]);

function printedLines(code: string): string[] {
  const input = code.startsWith("import") ? code : start + code;
  const env = { ...process.env, FORCE_COLOR: "0" };
  return execFileSync(process.execPath, ["--input-type=module"], { input, env, encoding: "utf8" }).trim().split("\n");
}

for (const page of ["node_modules/libp2d/README.md", MANUAL]) {
  const examples = readBlocks(page).filter(({ language, code }) => language === "js" && code !== start);
  assert.ok(examples.length > 0, `${page} has no examples`);
  for (const { code, heading, line } of examples) {
    test(`${basename(page)}:${line}, under "${heading}", prints what it says`, () => {
      const promised = promisedLines(code);
      assert.ok(promised.length > 0, "an example must print something that shows it worked");
      assert.deepEqual(printedLines(code), promised);
    });
  }
}
