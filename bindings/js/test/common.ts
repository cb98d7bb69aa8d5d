import assert from "node:assert/strict";
import { join } from "node:path";
import { afterEach } from "node:test";
import * as p2 from "libp2d";

await p2.init();

export const DT = 1 / 60;
export const G = 10;

/** A path from bindings/js. */
export const inSource = (path: string) => join(process.env.P2D_SOURCE!, path);

export const xy = (x: number, y: number) => ({ x, y });

const worlds: p2.World[] = [];
afterEach(() => worlds.splice(0).forEach((world) => world.destroy()));

export function newWorld(def: ConstructorParameters<typeof p2.World>[0] = {}): p2.World {
  const world = new p2.World({ gravity: xy(0, -G), ...def });
  worlds.push(world);
  return world;
}

export const inSpace = () => newWorld({ gravity: xy(0, 0) });

export function add(
  world: p2.World,
  type: p2.BodyType,
  position: p2.Point,
  geometry = p2.box(1, 1),
  def: p2.Fields<p2.ShapeDef> = {},
) {
  const body = world.bodies.create({ type, position });
  return { body, shape: world.shapes.create(body, geometry, def) };
}

/** Its top is at y = 0. */
export const addFloor = (world: p2.World, def = {}) => add(world, "static", xy(0, -1), p2.box(200, 2), def);

/** Steps, and returns all the events. */
export function run(world: p2.World, seconds: number): p2.Event[] {
  return Array.from({ length: Math.round(seconds / DT) }).flatMap(() => {
    world.step(DT);
    return world.events();
  });
}

export function near(actual: number | p2.Vec2, expected: number | p2.Vec2, tolerance = 1e-4): void {
  const asPair = (value: number | p2.Vec2) => (typeof value === "number" ? xy(value, 0) : value);
  const [a, b] = [asPair(actual), asPair(expected)];
  const message = `${JSON.stringify(actual)} is not within ${tolerance} of ${JSON.stringify(expected)}`;
  assert.ok(Math.hypot(a.x - b.x, a.y - b.y) <= tolerance, message);
}

/** Asserts the fields that `expected` has, and ignores the rest. */
export function has<T extends object>(actual: T | null, expected: Partial<T>): void {
  assert.ok(actual);
  assert.deepEqual(actual, { ...actual, ...expected });
}

export function refused(status: p2.Status, action: () => unknown, message = /./): void {
  assert.throws(action, p2.P2Error);
  assert.throws(action, { status, message });
}
