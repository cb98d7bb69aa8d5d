import assert from "node:assert/strict";
import { test } from "node:test";
import * as p2 from "libp2d";
import { add, DT, inSpace, near, refused, xy } from "./common.js";

/** A body of 1 kg that starts in a sensor, under a thrust that counts steps. */
function rocket() {
  const world = inSpace();
  const { body } = add(world, "dynamic", xy(0, 0));
  add(world, "static", xy(0, 0), p2.box(1, 1), { sensor: true });
  let steps = 0;
  const thrust = () => world.bodies.applyForce(body, xy(++steps, 0));
  return { world, body, thrust };
}

test("code before each step gives the same motion at any frame rate", () => {
  const [first, ...others] = [30, 60, 144].map((rate) => {
    const { world, body, thrust } = rocket();
    let steps = 0;
    for (let frame = 0; frame < rate; frame++) steps += world.advance(1 / rate, thrust);
    assert.equal(steps, 60);
    near(world.bodies.velocity(body).x, ((60 * 61) / 2) * DT, 1e-3);
    return world.bodies.position(body);
  });
  for (const position of others) assert.deepEqual(position, first);
});

test("the callback is told the step's length, and may create and destroy", () => {
  const world = inSpace();
  world.setDef({ fixedStep: 0.25 });
  const lengths: number[] = [];
  let body = world.bodies.create();
  world.advance(0.8, (dt) => {
    lengths.push(dt);
    world.bodies.destroy(body);
    body = world.bodies.create({ type: "dynamic", velocity: xy(4, 0) });
  });
  assert.deepEqual(lengths, [0.25, 0.25, 0.25]);
  near(world.bodies.position(body).x, 1);
});

test("a throw leaves the remaining steps due, and the frame's events whole", () => {
  const [smooth, broken] = [rocket(), rocket()];
  smooth.world.advance(5.5 * DT, smooth.thrust);
  const error = new Error("from the game");
  let calls = 0;
  const failing = () => {
    if (++calls === 3) throw error;
    broken.thrust();
  };
  assert.throws(() => broken.world.advance(5.5 * DT, failing), error);
  broken.world.validate();
  assert.equal(broken.world.advance(0, failing), 3);
  assert.equal(broken.world.hash(), smooth.world.hash());
  assert.equal(smooth.world.events()[0].type, "sensorBegin");
  assert.deepEqual(broken.world.events(), smooth.world.events());
});

test("a negative time is a frame of no time, and is not owed later", () => {
  for (const seconds of [-1e-4, -3600]) {
    const [early, exact] = [rocket(), rocket()];
    for (const { world } of [early, exact]) world.advance(1.5 * DT);
    assert.equal(early.world.advance(seconds), 0);
    assert.equal(early.world.advance(seconds, early.thrust), 0);
    assert.deepEqual(early.world.events(), []);
    for (const { world } of [early, exact]) assert.equal(world.advance(0.5 * DT), 1);
    assert.equal(early.world.hash(), exact.world.hash());
  }
});

test("a refused frame calls nothing and adds no time", () => {
  const world = inSpace();
  for (const seconds of [NaN, Infinity, -Infinity]) {
    refused("notFinite", () => world.advance(seconds));
    refused("notFinite", () => world.advance(seconds, () => assert.fail()));
  }
  // @ts-expect-error
  assert.throws(() => world.advance(DT, 1), TypeError);
  assert.equal(world.advance(0), 0);
});

test("a callback that destroys the world ends the frame with an error", () => {
  const world = inSpace();
  assert.throws(() => world.advance(2 * DT, () => world.destroy()), /has been destroyed/);
});
