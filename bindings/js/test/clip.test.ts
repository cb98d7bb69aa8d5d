import assert from "node:assert/strict";
import { test } from "node:test";
import * as p2 from "libp2d";
import { add, has, near, newWorld, refused, xy } from "./common.js";

const areas = (outlines: p2.Geometry[]) => outlines.map((outline) => p2.massOf(outline).mass);

test("clipping gives outlines that a world takes", () => {
  const aside = { position: xy(2, 2), rotation: { c: 0, s: 1 } };
  assert.deepEqual(areas(p2.clip("union", p2.box(4, 4), p2.box(2, 2), aside)), [19]);
  assert.deepEqual(areas(p2.clip("intersection", p2.box(4, 4), p2.box(2, 2), aside)), [1]);
  assert.deepEqual(areas(p2.clip("difference", p2.box(4, 4), p2.box(1, 9))), [6, 6]);
  assert.deepEqual(areas(p2.clip("union", p2.outline([xy(0, 0), xy(2, 2), xy(2, 0), xy(0, 2)]))), [1, 1]);
  const [frame] = p2.clip("difference", p2.box(4, 4), p2.circle(1));
  assert.equal(frame.holes?.length, 1);
  add(newWorld(), "dynamic", xy(0, 0), frame);
});

test("tracing reads the last byte of each pixel", () => {
  const data = new Uint8ClampedArray([0, 0, 0, 255, 255, 255, 255, 100]);
  const [square] = p2.trace({ data, width: 1, height: 2 }, { pixelSize: 2, tolerance: 0 });
  assert.deepEqual(square.points, [xy(0, 2), xy(2, 2), xy(2, 4), xy(0, 4)]);
  assert.deepEqual(areas(p2.trace({ data, width: 1, height: 2 }, { threshold: 100, tolerance: 0 })), [2]);
});

test("a large result comes back whole", () => {
  const data = Uint8Array.from({ length: 101 * 101 }, (_, i) => (i % 2) * 255);
  assert.equal(p2.trace({ data, width: 101, height: 101 }).length, 5100);
});

test("scaling and mirroring", () => {
  has(p2.scaled(p2.circle(1, xy(1, 2)), 2), { type: "circle", radius: 2, center: xy(2, 4) });
  near(p2.scaled(p2.polygon([xy(0, 0), xy(1, 0), xy(0, 1)]), xy(-3, 1)).points![1], xy(-3, 0));
  assert.deepEqual(p2.scaled(p2.tiles(2, 1, 1, 2, [1, 2]), xy(-1, 1)).cells, new Uint16Array([2, 1]));
  has(p2.scaled(p2.tiles(2, 1, 1, 2), 3), { size: xy(3, 3), cells: new Uint16Array(2) });
});

test("bad input is refused by name", () => {
  refused("wrongType", () => p2.clip("union", p2.segment(xy(0, 0), xy(1, 0))));
  refused("wrongType", () => p2.scaled(p2.circle(1), xy(1, 2)));
  refused("outOfRange", () => p2.trace({ data: new Uint8Array(4), width: 2, height: 2 }, { threshold: 0 }));
  assert.throws(() => p2.trace({ data: new Uint8Array(5), width: 2, height: 2 }), RangeError);
  assert.throws(() => p2.clip("xor" as p2.ClipOperation, p2.box(1, 1)), TypeError);
});
