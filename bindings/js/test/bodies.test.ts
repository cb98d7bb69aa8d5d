import assert from "node:assert/strict";
import { test } from "node:test";
import * as p2 from "libp2d";
import { add, addFloor, DT, G, has, inSpace, near, newWorld, run, xy } from "./common.js";

test("a body falls by g t^2 / 2, lands, presses with its weight, and sleeps", () => {
  const world = newWorld({ integrator: "verlet" });
  const floor = addFloor(world);
  const { body, shape } = add(world, "dynamic", xy(1, 8), p2.box(1, 1), { density: 3 });
  run(world, 1);
  near(world.bodies.position(body), xy(1, 8 - G / 2), 1e-3);
  near(world.bodies.velocity(body), xy(0, -G), 1e-3);
  run(world, 0.6);
  const [contact] = world.bodies.contacts(body);
  has(contact, { bodyA: body, shapeA: shape, bodyB: floor.body, pointCount: 2 });
  near(contact.normal, xy(0, -1), 1e-3);
  near(contact.normalForce, 3 * G, 0.5);
  run(world, 1);
  assert.equal(world.bodies.isAwake(body), false);
  world.bodies.setAwake(body, true);
  has(world.stats(), { bodies: 2, awakeBodies: 1, stepCount: 156n });
  world.validate();
});

test("defs come back as they went in, and a change keeps the other fields", () => {
  const world = newWorld({ substeps: 5, noSleep: true, restitutionRule: "min" });
  world.setDef({ gravity: xy(1, 2) });
  has(world.getDef(), { gravity: xy(1, 2), substeps: 5, noSleep: true, noContinuous: false, restitutionRule: "min" });

  const def = { type: "dynamic", position: xy(1e7 + 0.001, -3), userData: 2n ** 64n - 2n, lockX: true } as const;
  const body = world.bodies.create({ ...def, bullet: true, angle: 7 });
  world.bodies.setDef(body, { bullet: false, gravityScale: 0.5, mass: undefined });
  has(world.bodies.getDef(body), { ...def, bullet: false, gravityScale: 0.5, mass: 0 });
  assert.equal(world.bodies.userData(body), def.userData);
  assert.equal(world.bodies.type(body), "dynamic");
  near(world.bodies.angle(body), 7);

  const shape = world.shapes.create(body, p2.circle(1), { userData: 7, mask: ~4, group: -3 });
  world.shapes.setDef(shape, { friction: 0.25 });
  has(world.shapes.getDef(shape), { friction: 0.25, density: 1, mask: 2n ** 64n - 5n, group: -3 });
  assert.equal(world.shapes.userData(shape), 7n);
  assert.equal(world.shapes.body(shape), body);
});

test("forces and impulses follow Newton", () => {
  const inertia = (2 * (4 + 1)) / 12;
  const lever = xy(0, 0.5);
  const cases: [(bodies: p2.Bodies, body: p2.BodyId) => void, number, number][] = [
    [(bodies, body) => bodies.applyImpulse(body, xy(4, 0)), 2, 0],
    [(bodies, body) => bodies.applyImpulse(body, xy(4, 0), lever), 2, -2 / inertia],
    [(bodies, body) => bodies.applyAngularImpulse(body, 3), 0, 3 / inertia],
    [(bodies, body) => bodies.applyForce(body, xy(4 / DT, 0)), 2, 0],
    [(bodies, body) => bodies.applyForce(body, xy(4 / DT, 0), lever), 2, -2 / inertia],
    [(bodies, body) => bodies.applyTorque(body, 3 / DT), 0, 3 / inertia],
    [(bodies, body) => bodies.setVelocity(body, xy(5, 0)), 5, 0],
    [(bodies, body) => bodies.setAngularVelocity(body, 6), 0, 6],
  ];
  for (const [act, speed, spin] of cases) {
    const world = inSpace();
    const { body } = add(world, "dynamic", xy(0, 0), p2.box(2, 1));
    near(world.bodies.mass(body).inertia, inertia);
    act(world.bodies, body);
    world.step(DT);
    near(world.bodies.velocity(body), xy(speed, 0));
    near(world.bodies.angularVelocity(body), spin);
    const { x, y } = world.bodies.position(body);
    near(world.bodies.velocity(body, xy(x + 1, y)), xy(speed, spin));
  }
});

test("a body can be teleported, or sent to a target", () => {
  const world = newWorld();
  const { body, shape } = add(world, "kinematic", xy(0, 0), p2.box(2, 1));
  world.bodies.setPose(body, xy(3, 4), Math.PI / 2);
  near(p2.toWorld(world.bodies.transform(body), xy(1, 0)), xy(3, 5));
  near(world.shapes.bounds(shape).upper, xy(3.5, 5));
  world.bodies.setTarget(body, xy(5, 4), 1, 0.5);
  run(world, 1);
  near(world.bodies.position(body), xy(5, 4));
  near(p2.rotAngle(world.bodies.transform(body).rotation), 1);
});

test("lists of any length are whole, and destroying invalidates ids", () => {
  const world = newWorld();
  const made = Array.from({ length: 300 }, (_, i) => add(world, "static", xy(i, 0)));
  assert.deepEqual(new Set(world.bodies.all()), new Set(made.map(({ body }) => body)));
  const { body, shape } = made[0];
  const second = world.shapes.create(body, p2.circle(1));
  assert.deepEqual(world.bodies.shapes(body), [shape, second]);
  world.shapes.destroy(shape);
  assert.deepEqual([world.shapes.isValid(shape), world.shapes.isValid(second)], [false, true]);
  world.bodies.destroy(body);
  assert.deepEqual([world.bodies.isValid(body), world.shapes.isValid(second)], [false, false]);
});

test("poses come in typed arrays that outlive the memory's growth, and go back in", () => {
  const world = inSpace();
  assert.equal(world.readMoved().count, 0);
  const bodies = Array.from({ length: 2000 }, (_, i) => world.bodies.create({ type: "dynamic", userData: i }));
  world.writeBodies(bodies, { poses: bodies.flatMap((_, i) => [i, -i, 0.5]) });
  world.writeBodies(bodies, { velocities: new Float32Array(bodies.flatMap(() => [6, 12, 3])) });
  assert.equal(world.advance(2.5 * DT), 2);

  const moved = world.readMoved();
  add(inSpace(), "static", xy(0, 0), p2.tiles(4000, 4000, 1, 1));
  assert.equal(moved.count, bodies.length);
  for (let i = 0; i < moved.count; i++) {
    const n = Number(moved.userData[i]);
    assert.equal(moved.bodies[i], bodies[n]);
    for (const [poses, steps] of [[moved.poses, 2] as const, [moved.drawPoses, 1.5] as const]) {
      near(xy(poses[3 * i], poses[3 * i + 1]), xy(n + 6 * steps * DT, -n + 12 * steps * DT));
      near(poses[3 * i + 2], 0.5 + 3 * steps * DT);
    }
    assert.deepEqual([...moved.velocities.subarray(3 * i, 3 * i + 3), moved.awake[i]], [6, 12, 3, 1]);
  }
  near(world.bodies.drawTransform(moved.bodies[0]).position, xy(moved.drawPoses[0], moved.drawPoses[1]));
});

test("a sensor weighs nothing", () => {
  const world = newWorld();
  const { body } = add(world, "dynamic", xy(0, 0), p2.box(2, 3));
  const bare = world.bodies.mass(body);
  world.shapes.create(body, p2.circle(5, xy(4, 0)), { sensor: true });
  assert.deepEqual(world.bodies.mass(body), bare);
});

test("a slow drifter stays awake, while a body at rest sleeps", () => {
  const world = inSpace();
  const [drifter, still] = [0, 5].map((y) => add(world, "dynamic", xy(0, y)).body);
  world.bodies.setVelocity(drifter, xy(0.005, 0));
  run(world, 4);
  assert.deepEqual([world.bodies.isAwake(drifter), world.bodies.isAwake(still)], [true, false]);
  near(world.bodies.position(drifter).x, 0.02);
});

test("a sleeping body that a copy or a load moves is listed as moved", () => {
  const [world, snapshot] = [inSpace(), inSpace()];
  const { body } = add(world, "dynamic", xy(1, 2));
  run(world, 2);
  snapshot.copyFrom(world);
  for (const restore of [() => world.copyFrom(snapshot), () => world.load(snapshot.save())]) {
    world.bodies.setPose(body, xy(9, 9), 0);
    run(world, 2);
    assert.equal(world.readMoved().count, 0);
    restore();
    const { bodies, poses, awake } = world.readMoved();
    assert.deepEqual([...bodies, ...poses, ...awake], [body, 1, 2, 0, 0]);
  }
});

test("a copy and a save roll back exactly, with the same ids", () => {
  const world = newWorld();
  addFloor(world);
  const stack = Array.from({ length: 20 }, (_, i) => add(world, "dynamic", xy(i / 5, i + 1)).body);
  run(world, 0.5);
  const [snapshot, bytes, before] = [newWorld(), world.save(), world.hash()];
  snapshot.copyFrom(world);
  assert.deepEqual(snapshot.bodies.position(stack[7]), world.bodies.position(stack[7]));
  run(world, 1);
  const after = world.hash();
  assert.notEqual(after, before);
  for (const restore of [() => world.copyFrom(snapshot), () => world.load(bytes)]) {
    world.bodies.destroy(stack[3]);
    restore();
    assert.equal(world.hash(), before);
    run(world, 1);
    assert.equal(world.hash(), after);
  }
});

test("a shape takes its momentum to another body, and forces are written in bulk", () => {
  const world = newWorld();
  const [a, b] = [add(world, "dynamic", xy(0, 0)), add(world, "dynamic", xy(5, 0))];
  world.writeBodies([a.body], { forces: [4 / DT, 0, 0] });
  run(world, DT);
  world.shapes.setBody(a.shape, b.body);
  assert.equal(world.shapes.body(a.shape), b.body);
  near(world.bodies.velocity(b.body).x, 2);
});
