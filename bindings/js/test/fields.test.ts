import assert from "node:assert/strict";
import { test } from "node:test";
import * as p2 from "libp2d";
import { add, has, near, newWorld, run, xy } from "./common.js";

test("a raft floats at its draught, and sinks when the field goes", () => {
  const world = newWorld();
  const water = add(world, "static", xy(0, -5), p2.box(40, 10), { sensor: true }).shape;
  const raft = add(world, "dynamic", xy(0, 1), p2.box(2, 0.5));
  world.shapes.setField(water, { fluidDensity: 4 });
  world.shapes.setField(water, { drag: 4 });
  has(world.shapes.getField(water), { fluidDensity: 4, drag: 4, replacesGravity: false });
  run(world, 20);
  near(world.bodies.position(raft.body).y, 0.25 - 0.5 / 4, 0.01);
  world.shapes.setField(water, null);
  run(world, 1);
  assert.ok(world.bodies.position(raft.body).y < -4);
  assert.throws(() => world.shapes.setField(raft.shape, {}), /P2_SHAPE_SENSOR/);
});
