import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { WASI } from "node:wasi";
import * as p2 from "libp2d";
import { add, DT, inSource, newWorld, run, xy } from "./common.js";

function twin(...options: string[]) {
  const [hash, save] = execFileSync(inSource("build/native/twin"), options, { encoding: "utf8" }).split("\n");
  return { hash: BigInt(hash), save: Buffer.from(save, "hex") };
}

function addLevel(world: p2.World): void {
  const ramp = [xy(0, 0), xy(4, 0), xy(4, 2)];
  const map = add(world, "static", xy(-8, -4), p2.tiles(4, 2, 4, 2, [1, 1, 1, 1, 1, 0, 0, 2])).shape;
  world.shapes.setTileKind(map, 2, p2.polygon(ramp));
  add(world, "static", xy(-4, 5), p2.chain(ramp, { oneSided: true }));
  const frame = p2.outline([xy(0, 0), xy(3, 0), xy(3, 3), xy(0, 3)], [[xy(1, 1), xy(2, 1), xy(2, 2)]]);
  add(world, "dynamic", xy(4, 4), frame);
}

function addPile(world: p2.World): void {
  const kinds = [p2.box(0.7, 0.4), p2.circle(0.3, xy(0.1, 0)), p2.capsule(xy(-0.2, 0), xy(0.2, 0), 0.15)];
  for (let i = 0; i < 60; i++) {
    const body = world.bodies.create({
      type: "dynamic",
      position: xy((i % 6) - 3, 8 + Math.floor(i / 6)),
      angle: i / 8,
      velocity: xy(0.3, -1),
      linearDamping: 0.1,
      bullet: i % 10 === 0,
      lockRotation: i % 10 === 0,
      userData: 2n ** 64n - 1n - BigInt(i),
    });
    world.shapes.create(body, kinds[i % 3], { contactEvents: true, density: 2, restitution: 0.3, group: -(i % 2) });
  }
}

/** The scene of native/twin.c. */
function play(def: p2.Fields<p2.WorldDef> = {}): p2.World {
  const world = newWorld({ frictionRule: "average", ...def });
  addLevel(world);
  addPile(world);
  const paddle = add(world, "dynamic", xy(1, 3), p2.box(3, 0.2)).body;
  world.joints.create({ type: "revolute", bodyB: paddle, motor: true, motorSpeed: 2, maxMotorTorque: 50 }, xy(1, 3));
  const walker = add(world, "kinematic", xy(-3, 0.6), p2.circle(0.5)).body;
  world.characters.create(walker);
  world.characters.setVelocity(walker, xy(2, -1));
  for (let step = 0; step < 180; step++) {
    world.bodies.applyForce(paddle, xy(0, 3), xy(2, 3));
    if (step === 120) world.explode(xy(0, 0), 5, 2);
    world.step(DT);
  }
  return world;
}

test("a scene built from JavaScript gives the native library's hash", () => {
  const { hash } = twin();
  const world = play();
  assert.equal(world.stats().simd, "wasm");
  assert.ok(world.stats().contacts > 10);
  assert.equal(world.hash(), hash);
  assert.equal(play({ broadphase: "quadtree" }).hash(), hash);
  assert.notEqual(play({ frictionRule: "product" }).hash(), hash);
});

test("saves pass between JavaScript and the native library, and continue alike", () => {
  const fromNative = newWorld();
  fromNative.load(twin().save);
  run(fromNative, 1);
  writeFileSync("saved.p2d", play().save());
  assert.equal(twin("saved.p2d").hash, fromNative.hash());
});

for (const group of ["simd", "broadphase"]) {
  test(`the C scenes give the native golden hashes in every ${group} set-up`, async () => {
    const wasi = new WASI({
      version: "preview1",
      args: ["p2d_determinism", "/determinism/golden.txt", group],
      preopens: { "/determinism": inSource("../../tests/determinism") },
      returnOnExit: true,
    });
    const bytes = readFileSync(inSource("build/wasm/p2d_determinism.opt.wasm"));
    const { instance } = await WebAssembly.instantiate(bytes, { wasi_snapshot_preview1: wasi.wasiImport });
    assert.equal(wasi.start(instance), 0);
  });
}
