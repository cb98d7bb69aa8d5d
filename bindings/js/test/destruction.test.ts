import assert from "node:assert/strict";
import { test } from "node:test";
import * as p2 from "libp2d";
import { add, addFloor, DT, G, has, inSpace, near, newWorld, refused, run, xy } from "./common.js";

const origin = xy(0, 0);
const here = p2.transform(origin);
const blade = (x: number) => p2.segment(xy(x, -9), xy(x, 9));

test("a slice shares out the mass, and each point keeps its velocity", () => {
  const world = inSpace();
  const { body } = add(world, "dynamic", origin, p2.box(4, 1));
  world.bodies.setDef(body, { velocity: xy(1, 0), angularVelocity: 2, userData: 7 });
  const [piece, ...others] = world.bodies.carve(body, blade(0), p2.transform(xy(1, 0)));
  assert.deepEqual(others, []);
  near(world.bodies.mass(body).mass, 3);
  near(world.bodies.mass(piece).mass, 1);
  near(world.bodies.velocity(body), xy(1, -1));
  near(world.bodies.velocity(piece), xy(1, 3));
  assert.equal(world.bodies.userData(piece), 7n);
});

test("a crater leaves an outline with a hole, and a larger one leaves nothing", () => {
  const world = inSpace();
  const { body, shape } = add(world, "static", origin, p2.box(4, 4));
  assert.deepEqual(world.bodies.carve(body, p2.circle(1), here), []);
  const left = world.shapes.geometry(shape);
  assert.deepEqual([left.type, left.holes?.length], ["outline", 1]);
  near(p2.massOf(left).mass, 16 - Math.PI, 0.01 * Math.PI);
  assert.deepEqual(world.bodies.carve(body, p2.circle(5), here), []);
  assert.equal(world.bodies.isValid(body), false);
});

for (const count of [64, 65, 150]) {
  test(`all of ${count} pieces come back, from the heaviest`, () => {
    const world = inSpace();
    const bystanders = Array.from({ length: 100 }, () => world.bodies.create());
    // Strip i is 0.1 + 0.002 i wide.
    const start = (i: number) => 0.1 * i + 0.001 * i * (i - 1);
    const length = start(count + 1);
    const { body } = add(world, "dynamic", origin, p2.box(length, 1, xy(length / 2, 0)));
    bystanders.filter((_, i) => i % 3 === 0).forEach((each) => world.bodies.destroy(each));
    const comb = Array.from({ length: count }, (_, i) => (i % 2 ? [2, -2] : [-2, 2]).map((y) => xy(start(i + 1), y)));
    const pieces = world.bodies.carve(body, p2.chain(comb.flat()), here);
    assert.equal(pieces.length, count);
    [body, ...pieces].forEach((piece, i) => near(world.bodies.mass(piece).mass, 0.1 + 0.002 * (count - i), 5e-4));
  });
}

test("a refused carve changes nothing", () => {
  const world = inSpace();
  const { body } = add(world, "dynamic", origin);
  const wire = add(world, "static", origin, blade(3)).body;
  const hash = world.hash();
  refused("wrongType", () => world.bodies.carve(body, p2.tiles(1, 1, 1, 1), here));
  refused("wrongType", () => world.bodies.carve(wire, p2.circle(5), here));
  refused("notFinite", () => world.bodies.carve(body, p2.circle(NaN), here), /radius/);
  assert.equal(world.hash(), hash);
});

test("a joint goes with its piece, and reports its loss even across a save", () => {
  const world = inSpace();
  const { body } = add(world, "dynamic", origin, p2.box(4, 1));
  const joint = world.joints.create({ type: "revolute", bodyB: body, lossEvent: true, userData: 9 }, xy(1.5, 0));
  const [piece] = world.bodies.carve(body, blade(1), here);
  has(world.joints.getDef(joint), { bodyB: piece, lossEvent: true });
  world.bodies.destroy(piece);
  const loaded = inSpace();
  loaded.load(world.save());
  for (const each of [world, loaded]) {
    const events = run(each, 2 * DT);
    assert.equal(events.length, 1);
    has(events[0], { type: "jointLost", joint, jointData: 9n, bodyA: null, bodyB: piece, edgeA: -1 });
  }
});

test("a shot loses a pane's break impulse, and the pane can be mended", () => {
  const world = inSpace();
  const pane = add(world, "static", xy(3, 0), p2.box(0.1, 4), { breakImpulse: 600 }).shape;
  const shot = add(world, "dynamic", origin, p2.circle(0.5));
  world.bodies.setDef(shot.body, { mass: 60, velocity: xy(30, 0) });
  const events = run(world, 0.5);
  assert.equal(events.length, 1);
  has(events[0], { type: "shapeBroken", shapeA: pane, shapeB: shot.shape, impulse: 600 });
  near(world.bodies.velocity(shot.body), xy(20, 0), 0.06);
  has(world.shapes.getDef(pane), { broken: true, breakImpulse: 600 });
  assert.deepEqual(world.queries.overlapPoint(xy(3, 0)), []);
  world.shapes.setDef(pane, { broken: false });
  has(world.queries.overlapPoint(xy(3, 0))[0], { shape: pane });
});

test("a floor reports the weight that is over its threshold", () => {
  const world = newWorld();
  const floor = addFloor(world, { forceThreshold: 4 * G });
  add(world, "dynamic", xy(3, 0.5), p2.box(1, 1), { density: 1 });
  const heavy = add(world, "dynamic", xy(0, 0.5), p2.box(1, 1), { density: 5 });
  run(world, 0.25);
  const events = run(world, DT);
  assert.equal(events.length, 1);
  has(events[0], { type: "force", shapeA: floor.shape, shapeB: heavy.shape });
  near(events[0].force, 5 * G, 0.05 * G);
});
