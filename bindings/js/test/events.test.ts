import assert from "node:assert/strict";
import { test } from "node:test";
import * as p2 from "libp2d";
import { add, addFloor, DT, G, has, near, newWorld, refused, run, xy } from "./common.js";

/** A ball that will fall 2 m to the floor. */
function drop(world: p2.World, def: p2.Fields<p2.ShapeDef>) {
  return { floor: addFloor(world), ball: add(world, "dynamic", xy(0, 2.5), p2.circle(0.5), def) };
}

test("a landing is a begin and a hit, and destroying the body ends it", () => {
  const world = newWorld();
  const { floor, ball } = drop(world, { contactEvents: true, hitEvents: true, userData: 5 });
  const events = run(world, 1);
  assert.deepEqual(events.map(({ type }) => type).sort(), ["contactBegin", "hit"]);
  for (const event of events) {
    assert.deepEqual(new Set([event.bodyA, event.bodyB]), new Set([floor.body, ball.body]));
    assert.equal(event.shapeDataA + event.shapeDataB, 5n);
    near(event.speed, Math.sqrt(2 * G * 2), 0.3);
    near(event.point, xy(0, 0), 0.1);
  }
  world.bodies.destroy(ball.body);
  has(run(world, DT)[0], { type: "contactEnd", reason: "destroyed", joint: null });
});

test("a sensor reports its visitors", () => {
  const world = newWorld();
  const sensor = add(world, "static", xy(0, 0), p2.box(4, 4), { sensor: true }).shape;
  const visitor = add(world, "dynamic", xy(0, 3)).shape;
  has(run(world, 0.6)[0], { type: "sensorBegin", shapeA: sensor, shapeB: visitor });
  assert.deepEqual(world.shapes.visitors(sensor), [visitor]);
  has(run(world, 1)[0], { type: "sensorEnd", reason: "separated" });
});

test("a filter callback decides, until it is removed", () => {
  const asked: p2.ShapeId[] = [];
  const world = newWorld({ filter: (a, b) => asked.push(a, b) < 0 });
  const { floor, ball } = drop(world, { filterCallback: true });
  world.setDef({ substeps: 4 });
  run(world, 1.5);
  assert.deepEqual(new Set(asked), new Set([floor.shape, ball.shape]));
  assert.ok(world.bodies.position(ball.body).y < -5);

  world.setDef({ filter: null });
  const second = add(world, "dynamic", xy(0, 1), p2.circle(0.5), { filterCallback: true }).body;
  run(world, 1);
  near(world.bodies.position(second).y, 0.5, 0.01);
});

test("a mix callback makes a ball bounce, in its own world only", () => {
  const bouncy = newWorld({ mix: (_a, _b, material) => (material.restitution = 1) });
  const [height, plainHeight] = [bouncy, newWorld()].map((world) => {
    const { ball } = drop(world, {});
    run(world, 2 * Math.sqrt((2 * 2) / G));
    return world.bodies.position(ball.body).y;
  });
  near(height, 2.5, 0.2);
  near(plainHeight, 0.5, 0.01);
});

test("a pre-solve callback may read the world and disable a contact, but not change the world", () => {
  const world = newWorld();
  const { ball } = drop(world, { preSolve: true });
  world.setDef({
    preSolve(contact) {
      contact.disabled = world.queries.overlapPoint(xy(9, -1)).length === 1;
      refused("locked", () => world.bodies.create());
      refused("locked", () => world.destroy());
    },
  });
  run(world, 1.5);
  assert.ok(world.bodies.position(ball.body).y < -5);
});

test("an exception in a callback comes out of a step that has finished", () => {
  const problem = new Error("from a callback");
  const world = newWorld({
    preSolve() {
      throw problem;
    },
  });
  const { ball } = drop(world, { preSolve: true });
  assert.throws(() => run(world, 1), problem);
  world.validate();
  world.setDef({ preSolve: null });
  run(world, 1);
  near(world.bodies.position(ball.body).y, 0.5, 0.01);
});

test("debug drawing gives pieces, contact points and normals in the debug colours", () => {
  const world = newWorld({ noSleep: true });
  drop(world, {});
  run(world, 1);
  const seen: [number, number, number][] = [];
  const painter: p2.Painter = {
    piece(_transform, points, radius, color, shape) {
      assert.ok(world.shapes.isValid(shape));
      seen.push([color, points.length, radius]);
    },
    point: (point, color) => seen.push([color, Math.round(Math.hypot(point.x, point.y) * 10), 0]),
    line: (from, to, color) => seen.push([color, Math.round(Math.abs(to.y - from.y) * 10), 0]),
  };
  world.draw(painter, { contacts: true, normals: true, normalLength: 2 });
  const expected = [
    [p2.colors.static, 4, 0],
    [p2.colors.dynamic, 1, 0.5],
    [0xff0000, 0, 0],
    [0x00ff00, 20, 0],
  ];
  assert.deepEqual(seen.sort(), expected.sort());
});
