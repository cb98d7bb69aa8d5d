import assert from "node:assert/strict";
import { test } from "node:test";
import * as p2 from "libp2d";
import { add, addFloor, DT, G, has, near, newWorld, refused, run, xy } from "./common.js";

const square = (low: number, high: number) => [xy(low, low), xy(high, low), xy(high, high), xy(low, high)];

test("a tile map is read, edited and hit by cell", () => {
  const world = newWorld();
  const map = add(world, "static", xy(0, 0), p2.tiles(3, 2, 2, 2, new Uint8Array([1, 1, 1, 0, 2, 0]))).shape;
  world.shapes.setTileKind(map, 2, p2.polygon([xy(0, 0), xy(2, 0), xy(2, 2)]));
  const lookDown = () => world.queries.castRay(xy(2.5, 9), xy(0, -9))!;
  has(lookDown(), { column: 1, row: 1 });
  near(lookDown().point.y, 2.5);
  assert.equal(world.shapes.tile(map, 1, 1), 2);
  world.shapes.setTile(map, 1, 1, 0);
  near(lookDown().point.y, 2);
  has(world.shapes.geometry(map), { type: "tiles", columns: 3, rows: 2, cells: new Uint16Array([1, 1, 1, 0, 0, 0]) });
});

test("a kind of tile changes part of the map's material", () => {
  const world = newWorld();
  const map = add(world, "static", xy(0, 0), p2.tiles(20, 1, 1, 1, Array(20).fill(1)), { friction: 0.15 }).shape;
  world.shapes.setTileKind(map, 1, null, { surfaceSpeed: 2 });
  const { body } = add(world, "dynamic", xy(1, 1.5));
  run(world, 0.5);
  near(world.bodies.velocity(body).x, Math.sqrt(0.15 * 0.6) * G * 0.5, 0.1);
  run(world, 1);
  near(world.bodies.velocity(body).x, 2, 0.01);
});

test("an outline keeps its holes, and its geometry can be read and given back", () => {
  const world = newWorld();
  const holes = [square(1, 2), square(3, 5)];
  const { body, shape } = add(world, "dynamic", xy(0, 0), p2.outline(square(0, 6), holes));
  const geometry = world.shapes.geometry(shape);
  has(geometry, { type: "outline", points: square(0, 6), holes });
  world.shapes.setGeometry(shape, p2.box(2, 3));
  near(world.bodies.mass(body).mass, 6);
  world.shapes.setGeometry(shape, geometry);
  near(world.bodies.mass(body).mass, 36 - 1 - 4);
});

test("a hole with no area is ignored", () => {
  const world = newWorld();
  const collapsed = [xy(1, 1), xy(2, 2), xy(3, 3)];
  const { body } = add(world, "dynamic", xy(0, 0), p2.outline(square(0, 6), [collapsed, square(4, 5)]));
  near(world.bodies.mass(body).mass, 36 - 1);
});

test("the depth inside an outline is to its boundary, not to a cut between its pieces", () => {
  const world = newWorld();
  add(world, "static", xy(0, 0), p2.outline([xy(0, 0), xy(10, 0), xy(10, 4), xy(4, 4), xy(4, 10), xy(0, 10)]));
  for (const point of [xy(3, 3), xy(3.2, 3.9), xy(3.9, 3.2)]) {
    const hit = world.queries.nearest(point, 1)!;
    near(hit.distance, -Math.hypot(4 - point.x, 4 - point.y));
    near(hit.point, xy(4, 4));
  }
});

test("a chain longer than the scratch arena is solid to its end", () => {
  const world = newWorld();
  add(world, "static", xy(0, 0), p2.chain(Array.from({ length: 10000 }, (_, i) => xy(i, i % 2))));
  near(world.queries.castRay(xy(9998.25, 5), xy(0, -9))!.point.y, 0.25, 1e-3);
});

test("a body jumps up through a one-way platform, lands, and drops through", () => {
  const world = newWorld();
  add(world, "static", xy(0, 2), p2.box(4, 0.2), { oneWay: xy(0, 1) });
  const { body } = add(world, "dynamic", xy(0, 0));
  world.bodies.setVelocity(body, xy(0, 9));
  run(world, 2);
  near(world.bodies.position(body).y, 2.6, 0.01);
  world.bodies.dropThrough(body);
  run(world, 1);
  assert.ok(world.bodies.position(body).y < 0);
});

test("a character lands, walks, and stops at a wall", () => {
  const world = newWorld();
  const floor = addFloor(world);
  add(world, "static", xy(5, 2), p2.box(2, 4));
  const { body } = add(world, "kinematic", xy(0, 2), p2.capsule(xy(0, -0.5), xy(0, 0.5), 0.5));
  world.characters.create(body, { stepHeight: 0.25 });
  world.characters.setDef(body, { pushForce: 40 });
  has(world.characters.getDef(body), { stepHeight: 0.25, pushForce: 40 });
  has(world.characters.state(body), { grounded: false, groundBody: null });
  for (let step = 0; step < 120; step++) {
    world.characters.setVelocity(body, xy(3, world.characters.state(body).velocity.y - G * DT));
    world.step(DT);
  }
  has(world.characters.state(body), { grounded: true, wall: true, groundBody: floor.body, groundShape: floor.shape });
  near(world.bodies.position(body), xy(3.5, 1), 0.03);
});

test("a character with a mass presses on what it stands on", () => {
  for (const mass of [0, 70]) {
    const world = newWorld();
    const scales = add(world, "dynamic", xy(0, -0.5), p2.box(4, 1)).body;
    const post = world.joints.create({ type: "weld", bodyB: scales }, xy(0, -0.5));
    const { body } = add(world, "kinematic", xy(0, 0.6), p2.circle(0.5));
    world.characters.create(body, { mass });
    has(world.characters.getDef(body), { mass });
    const fall = (dt: number) =>
      world.characters.setVelocity(body, xy(0, world.characters.state(body).velocity.y - G * dt));
    for (let frame = 0; frame < 60; frame++) world.advance(2 * DT, fall);
    near(world.joints.state(post).force.y, (4 + mass) * G, 1);
  }
});

test("a chain's segments have their own numbers and materials", () => {
  const world = newWorld();
  const road = add(world, "static", xy(0, 0), p2.chain([0, 10, 20, 30].map((x) => xy(x, 0))), { contactEvents: true });
  const hit = world.queries.castRay(xy(25, 1), xy(0, -2))!;
  assert.equal(hit.edge, 2);
  assert.deepEqual(
    Object.keys(hit).filter((key) => /filler/i.test(key)),
    [],
  );

  world.shapes.setChainMaterial(road.shape, 1, 2, { surfaceSpeed: 2 });
  world.shapes.setChainMaterial(road.shape, 2, 1, null);
  const speeds = [0, 1, 2].map((part) => world.shapes.getMaterial(road.shape, part).surfaceSpeed);
  assert.deepEqual(speeds, [0, 2, 0]);
  const crates = [5, 15, 25].map((x) => add(world, "dynamic", xy(x, 0.5)).body);
  const edges = run(world, 1).map((event) => (event.shapeA === road.shape ? event.edgeA : event.edgeB));
  assert.deepEqual(edges.sort(), [0, 1, 2]);
  crates.forEach((crate, i) => near(Math.abs(world.bodies.velocity(crate).x), i === 1 ? 2 : 0, 0.01));
  const [contact] = world.bodies.contacts(crates[1]);
  assert.deepEqual([contact.edgeA, contact.edgeB], [-1, 1]);

  refused("outOfRange", () => world.shapes.setChainMaterial(road.shape, 1, 3, null), /count/);
  refused("wrongType", () => world.shapes.setChainMaterial(world.bodies.shapes(crates[0])[0], 0, 1, null));
  assert.throws(() => world.shapes.setChainMaterial(road.shape, 0.5, 1, null), TypeError);
});
