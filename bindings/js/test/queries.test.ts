import assert from "node:assert/strict";
import { test } from "node:test";
import * as p2 from "libp2d";
import { add, has, inSpace, near, newWorld, refused, xy } from "./common.js";

/** Unit boxes at x = 2, 4 ... 200. The first has category 2. */
function row() {
  const world = newWorld();
  const boxes = Array.from({ length: 100 }, (_, i) =>
    add(world, "static", xy(2 * i + 2, 0), p2.box(1, 1), { category: i ? 1 : 2, userData: i }),
  );
  return { queries: world.queries, boxes };
}

const origin = xy(0, 0);
const numbers = (hits: (p2.Hit | null)[]) => hits.map((hit) => hit && Number(hit.shapeData));

test("a ray finds the first shape that its filter allows, or null", () => {
  const { queries, boxes } = row();
  const hit = queries.castRay(origin, xy(10, 0))!;
  has(hit, { ...boxes[0], startsInside: false, column: -1 });
  near(hit.point, xy(1.5, 0));
  near(hit.normal, xy(-1, 0));
  near(hit.fraction, 0.15);
  has(queries.castRay(origin, xy(10, 0), { mask: 1 }), boxes[1]);
  has(queries.castRay(origin, xy(10, 0), { exclude: boxes[0].body }), boxes[1]);
  assert.equal(queries.castRay(origin, xy(10, 0), { skipStatic: true }), null);
  assert.equal(queries.castRay(origin, xy(0, 10)), null);
});

test("shapes are cast one at a time, through everything, and in batches", () => {
  const { queries } = row();
  near(
    queries.castShape(p2.box(1, 1), p2.transform(origin, Math.PI / 4), xy(9, 0))!.distance,
    1.5 - Math.SQRT1_2,
    0.01,
  );
  assert.deepEqual(numbers(queries.castAll(null, p2.transform(origin), xy(300, 0))), [...Array(100).keys()]);
  assert.deepEqual(numbers(queries.castAll(p2.circle(0.6), p2.transform(xy(0, 1)), xy(5, 0), { mask: 1 })), [1]);
  const translation = xy(0, -5);
  const rays = [
    { origin: xy(5, 3), translation },
    { origin: xy(5.2, 3), translation, radius: 0.4 },
    { origin: xy(8, 3), translation },
  ];
  assert.deepEqual(numbers(queries.castBatch(rays)), [null, 2, 3]);
  assert.deepEqual(queries.castBatch([]), []);
});

test("overlaps and the nearest shape", () => {
  const { queries } = row();
  assert.deepEqual(numbers(queries.overlapPoint(xy(4.4, 0))), [1]);
  assert.deepEqual(numbers(queries.overlapBounds({ lower: xy(3, -1), upper: xy(7, 1) })).sort(), [1, 2]);
  assert.deepEqual(numbers(queries.overlapShape(p2.circle(0.6), p2.transform(xy(3, 0)), { mask: 2 })), [0]);
  near(queries.nearest(xy(6, 3), 5)!.distance, 2.5);
  assert.equal(queries.nearest(xy(6, 3), 2), null);
});

test("geometry can be measured and collided without a world", () => {
  near(p2.massOf(p2.circle(2), 3).mass, 12 * Math.PI);
  near(p2.boundsOf(p2.segment(origin, xy(2, 0)), p2.transform(xy(1, 1), Math.PI / 2)).upper, xy(1, 3));
  near(p2.toLocal(p2.transform(xy(1, 1), Math.PI / 2), xy(1, 3)), xy(2, 0));
  const manifold = p2.collide(p2.box(2, 2), p2.transform(origin), p2.circle(1), p2.transform(xy(0, 1.75)));
  near(manifold.penetration, 0.25);
  near(manifold.normal, xy(0, 1));
  const hull = p2.convexHull([xy(4, 4), xy(3, 1), origin, xy(4, 0)]);
  const start = hull.findIndex(({ x }) => x === 0);
  assert.deepEqual([...hull.slice(start), ...hull.slice(0, start)], [origin, xy(4, 0), xy(4, 4)]);
});

test("a filter names one shape, or asks a callback that may query in turn", () => {
  const { queries, boxes } = row();
  const along = xy(20, 0);
  has(queries.castRay(origin, along, { only: boxes[3].shape }), boxes[3]);
  const isThird = (shape: p2.ShapeId) => shape === boxes[2].shape;
  const accept = (shape: p2.ShapeId) => queries.castRay(origin, along, { accept: isThird })!.shape === shape;
  has(queries.castRay(origin, along, { accept }), boxes[2]);
  assert.throws(() => queries.castRay(origin, along, { accept: () => assert.fail("mine") }), /mine/);
});

test("an outline finds what is inside it, and a chain what it crosses", () => {
  const world = inSpace();
  const [inside, crossed, inHollow] = [xy(1, 1), xy(6, 1), xy(4, 4)].map(
    (at) => add(world, "static", at, p2.circle(0.5)).shape,
  );
  const ell = [xy(0, 0), xy(6, 0), xy(6, 2), xy(2, 2), xy(2, 6), xy(0, 6)];
  const here = p2.transform(xy(0, 0));
  const found = (probe: p2.Geometry) => new Set(world.queries.overlapShape(probe, here).map((hit) => hit.shape));
  assert.deepEqual(found(p2.outline(ell)), new Set([inside, crossed]));
  assert.deepEqual(found(p2.chain(ell, { loop: true })), new Set([crossed]));
  const hit = world.queries.castShape(p2.outline(ell), here, xy(0, 3), { only: inHollow });
  near(hit!.distance, 1.5, 0.001);
  refused("wrongType", () => found(p2.tiles(1, 1, 1, 1)));
});
