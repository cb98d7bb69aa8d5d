import assert from "node:assert/strict";
import { test } from "node:test";
import { add, G, has, inSpace, near, newWorld, run, xy } from "./common.js";

test("a rod bears a weight, and breaks under more", () => {
  const world = newWorld();
  const { body } = add(world, "dynamic", xy(0, -2));
  const rod = world.joints.create({ bodyB: body, breakForce: 2 * G, userData: 9 }, xy(0, 1), xy(0, -2));
  has(world.joints.getDef(rod), { type: "distance", bodyA: null, bodyB: body, length: 3, target: xy(0, 1) });
  assert.deepEqual([world.joints.all(), world.bodies.joints(body)], [[rod], [rod]]);
  run(world, 0.3);
  near(world.joints.state(rod).force, xy(0, G), 0.1);

  world.bodies.setDef(body, { mass: 5 });
  const [event] = run(world, 0.3);
  has(event, { type: "jointBroken", joint: rod, jointData: 9n, bodyA: null, bodyB: body });
  assert.ok(world.joints.state(rod).broken && world.joints.isValid(rod));
  world.joints.destroy(rod);
  assert.ok(!world.joints.isValid(rod));
});

test("a field of the def wins over what the anchors give", () => {
  const world = inSpace();
  const [bodyA, bodyB] = [0, 2].map((x) => add(world, "dynamic", xy(x, 0)).body);
  const rod = world.joints.create({ bodyA, bodyB, length: 2.5 }, xy(0.25, 0), xy(2, 0));
  has(world.joints.getDef(rod), { length: 2.5, anchorA: xy(0.25, 0), anchorB: xy(0, 0) });
});

test("a hinge's motor turns it, up to its limit", () => {
  const world = inSpace();
  const { body } = add(world, "dynamic", xy(0, 0));
  const hinge = world.joints.create({ type: "revolute", bodyB: body, motor: true, maxMotorTorque: 100 }, xy(0, 0));
  world.joints.setMotorSpeed(hinge, 2);
  run(world, 0.5);
  near(world.joints.state(hinge).coordinate, 1, 0.02);
  world.joints.setDef(hinge, { limit: true, lower: -1, upper: 1.5 });
  run(world, 1);
  near(world.bodies.angle(body), 1.5, 0.02);
});

test("a target joint drags a body", () => {
  const world = inSpace();
  const { body } = add(world, "dynamic", xy(0, 0));
  world.joints.setTarget(world.joints.create({ type: "target", bodyB: body }, xy(0, 0)), xy(3, 4));
  run(world, 2);
  near(world.bodies.position(body), xy(3, 4), 0.01);
});

test("a weld's linear spring sags by g over its angular frequency squared", () => {
  const world = newWorld();
  const { body } = add(world, "dynamic", xy(0, 0));
  const weld = world.joints.create({ type: "weld", bodyB: body, linearHertz: 2, linearDampingRatio: 1 }, xy(0, 0));
  has(world.joints.getDef(weld), { linearHertz: 2, linearDampingRatio: 1 });
  run(world, 2);
  near(world.bodies.position(body), xy(0, -G / (4 * Math.PI) ** 2), 0.001);
});
