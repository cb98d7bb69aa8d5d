import assert from "node:assert/strict";
import { test } from "node:test";
import * as p2 from "libp2d";
import { add, DT, newWorld, refused, xy } from "./common.js";

const dart = [xy(0, 0), xy(2, 1), xy(0, 2), xy(1, 1)];

test("a refusal is an exception with a status and the library's sentence, and changes nothing", () => {
  const world = newWorld();
  const { body, shape } = add(world, "dynamic", xy(0, 0));
  const [hash, bytes] = [world.hash(), world.save()];
  refused("notFinite", () => world.bodies.setVelocity(body, xy(NaN, 0)), /p2_body_set_velocity.*velocity/);
  refused("outOfRange", () => world.shapes.setDef(shape, { friction: -1 }), /friction.*-1/);
  refused("outOfRange", () => world.step(-1));
  refused("concave", () => world.shapes.create(body, p2.polygon(dart)));
  refused("wrongType", () => world.shapes.setTile(shape, 0, 0, 0));
  refused("truncated", () => world.load(bytes.subarray(0, bytes.length - 1)));
  refused("damaged", () => world.load(new Uint8Array(bytes.length).fill(7)));
  // @ts-expect-error: the types tell ids apart too.
  refused("invalidId", () => world.bodies.destroy(shape));
  assert.equal(world.hash(), hash);
});

test("calls without a world throw too", () => {
  refused("outOfRange", () => new p2.World({ substeps: 0 }), /substeps/);
  refused("unsupported", () => new p2.World({ threadCount: 2 }));
  refused("concave", () => p2.massOf(p2.polygon(dart)), /conca|convex/);
  refused("collinear", () => p2.convexHull([xy(0, 0), xy(1, 1), xy(2, 2)]));
  assert.throws(() => p2.transform(xy(0, 0), NaN), RangeError);
});

test("a getter throws for a stale id, and so does any use of a destroyed world", () => {
  const world = newWorld();
  const { body } = add(world, "dynamic", xy(0, 0));
  world.bodies.destroy(body);
  refused("invalidId", () => world.bodies.position(body));
  refused("invalidId", () => world.bodies.angle(body));
  world.destroy();
  world.destroy();
  for (const use of [() => world.step(DT), () => world.bodies.all(), () => newWorld().copyFrom(world)]) {
    refused("null", use, /destroyed/);
  }
});

test("what C could not notice is refused before it gets there", () => {
  const world = newWorld();
  const { body, shape } = add(world, "static", xy(0, 0), p2.tiles(2, 2, 1, 1));
  const cases: [RegExp, () => unknown][] = [
    // @ts-expect-error
    [/BodyDef has no field "postion"/, () => world.bodies.create({ postion: xy(0, 0) })],
    // @ts-expect-error
    [/BodyDef.type: .*static, kinematic, dynamic, not "Dynamic"/, () => world.bodies.create({ type: "Dynamic" })],
    // @ts-expect-error
    [/BodyDef.position: expected a number/, () => world.bodies.create({ position: [1, 2] })],
    // @ts-expect-error
    [/BodyDef.bullet: expected true or false/, () => world.bodies.create({ bullet: "no" })],
    // @ts-expect-error
    [/expected an ArrayBuffer or a view of one, not Promise/, () => world.load(Promise.resolve(world.save()))],
    [/BodyDef.userData: expected a 64-bit integer/, () => world.bodies.create({ userData: 2n ** 64n })],
    [/WorldDef.substeps: expected a 32-bit integer/, () => world.setDef({ substeps: 2.5 })],
    [/expected a 32-bit integer, not NaN/, () => world.shapes.setTile(shape, NaN, 0, 1)],
    [/2 x 2 tiles have 3 cells/, () => world.shapes.create(body, p2.tiles(2, 2, 1, 1, [1, 1, 1]))],
    [/expected 0 to 65535, not 65537/, () => world.shapes.create(body, p2.tiles(1, 1, 1, 1, [65537]))],
    [/need 3 numbers, not 2/, () => world.writeBodies([body], { poses: [1, 2] })],
  ];
  const hash = world.hash();
  for (const [message, action] of cases) assert.throws(action, { message });
  assert.equal(world.hash(), hash);
});

test("running out of the module's memory is a refusal, and destroying a world gives it back", () => {
  const fill = (world: p2.World) => {
    const body = world.bodies.create();
    assert.throws(
      () => {
        for (let i = 0; i < 20; i++) world.shapes.create(body, p2.tiles(8192, 8192, 1, 1));
      },
      { status: "outOfMemory" },
    );
    world.step(DT);
    return world.stats().shapes;
  };
  const first = newWorld();
  assert.ok(fill(first) > 0);
  first.destroy();
  add(newWorld(), "static", xy(0, 0), p2.tiles(8192, 8192, 1, 1));
});
