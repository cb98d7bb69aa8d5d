// Every call that takes bytes takes them in every form.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { runInNewContext } from "node:vm";
import { Worker } from "node:worker_threads";
import * as p2 from "libp2d";
import { add, newWorld, xy } from "./common.js";

const MARGIN = 8;

function copyInto(buffer: ArrayBufferLike, bytes: Uint8Array, offset = 0): ArrayBufferLike {
  new Uint8Array(buffer).fill(0xff).set(bytes, offset);
  return buffer;
}

/** With other bytes on both sides, which a view must leave out. */
const padded = (bytes: Uint8Array) => copyInto(new ArrayBuffer(bytes.length + 2 * MARGIN), bytes, MARGIN);

const FORMS: Record<string, (bytes: Uint8Array) => p2.Bytes> = {
  "an ArrayBuffer": (bytes) => copyInto(new ArrayBuffer(bytes.length), bytes),
  "a SharedArrayBuffer": (bytes) => copyInto(new SharedArrayBuffer(bytes.length), bytes),
  "another realm's buffer": (bytes) => copyInto(runInNewContext(`new ArrayBuffer(${bytes.length})`), bytes),
  "a DataView": (bytes) => new DataView(padded(bytes), MARGIN, bytes.length),
  "a Buffer": (bytes) => Buffer.from(padded(bytes), MARGIN, bytes.length),
};

const wasm = readFileSync(new URL(import.meta.resolve("libp2d/p2d.wasm")));

/** A thread loads the module only once, so each try needs its own. */
async function versionInWorker(workerData: p2.Bytes): Promise<string> {
  const program = `
    const { parentPort, workerData } = require("node:worker_threads");
    import("libp2d").then((p2) => p2.init(workerData).then(() => parentPort.postMessage(p2.version())));`;
  const [version] = await once(new Worker(program, { eval: true, workerData }), "message");
  return version;
}

for (const [name, convert] of Object.entries(FORMS)) {
  test(`a world loads from ${name}`, () => {
    const [saved, loaded] = [newWorld(), newWorld()];
    add(saved, "dynamic", xy(1, 2));
    loaded.load(convert(saved.save()));
    assert.equal(loaded.hash(), saved.hash());
  });

  test(`a bitmap is traced from ${name}`, () => {
    const [square] = p2.trace({ data: convert(Uint8Array.of(0, 255)), width: 2, height: 1 }, { tolerance: 0 });
    assert.deepEqual(square.points, [xy(1, 0), xy(2, 0), xy(2, 1), xy(1, 1)]);
  });

  test(`the module loads from ${name}`, async () => {
    assert.equal(await versionInWorker(convert(wasm)), p2.version());
  });
}

test("a view of wider elements counts as its bytes", () => {
  const data = new Uint32Array([0x00ffffff, 0xff000000]);
  const [square] = p2.trace({ data, width: 2, height: 1 }, { tolerance: 0 });
  assert.deepEqual(square.points, [xy(1, 0), xy(2, 0), xy(2, 1), xy(1, 1)]);
});

test("what is not bytes is refused by name", () => {
  // @ts-expect-error
  assert.throws(() => p2.trace({ data: 4, width: 2, height: 2 }), /expected an ArrayBuffer.*not Number/);
  // @ts-expect-error
  assert.throws(() => newWorld().load(new Blob([])), /expected an ArrayBuffer.*not Blob/);
});
