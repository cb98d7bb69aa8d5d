import * as abi from "./abi.js";
import type { Bounds, QueryFilter, Hit, Point, ShapeId, Transform, Vec2 } from "./abi.js";
import { call, check, get, list, put, putArray, putDef, readArray, scratch } from "./call.js";
import { acceptByAddress } from "./callbacks.js";
import { type Fields, type Reader, u32, type Writer } from "./codec.js";
import { type Geometry, putGeometry } from "./geometry.js";
import { Part } from "./handle.js";
import { c } from "./module.js";

/** A ray, or with a radius a swept circle. */
export interface Ray {
  origin: Point;
  /** From the origin to the end. */
  translation: Vec2;
  radius?: number;
}

/** Which shapes a query may find. */
export type Filter = Fields<QueryFilter> & {
  /** Asked about each shape that passes the rest, maybe several times. It may read the world, but not change it. */
  accept?: (shape: ShapeId) => boolean;
};

const HIT_SIZE = abi.hit.size;

const hitOrNull: Reader<Hit | null> = {
  size: HIT_SIZE,
  read: (at) => (abi.shapeId.read(at + abi.hit.offsets.shape) ? abi.hit.read(at) : null),
};

const rayWriter: Writer<Ray> = {
  size: abi.ray.size,
  write(at, { origin, translation, radius = 0 }) {
    abi.point.write(at + abi.ray.offsets.origin, origin);
    abi.vec2.write(at + abi.ray.offsets.translation, translation);
    abi.ray.write(at, { radius });
    u32.write(at + abi.ray.offsets.filler, 0);
  },
};

/** @internal */
export function putFilter(filter?: Filter): number {
  if (!filter) return 0;
  const { accept, ...fields } = filter;
  const at = putDef(abi.queryFilter, fields, c.p2_query_filter_init);
  if (accept) {
    acceptByAddress.set(at, accept);
    u32.write(at + abi.queryFilter.offsets.accept, c.address_of_accept());
    u32.write(at + abi.queryFilter.offsets.acceptContext, at);
  }
  return at;
}

function putPlaced(geometry: Geometry | null, transform: Transform): [geometry: number, transform: number] {
  return [geometry ? putGeometry(geometry) : 0, put(abi.transform, transform)];
}

/** Lists the hits of a query, which is given the arguments that all of them end with. */
function listHits(
  filter: Filter | undefined,
  query: (filter: number, hits: number, size: number, capacity: number, count: number) => number,
): Hit[] {
  return list(abi.hit, (at, ...out) => query(putFilter(filter), at, HIT_SIZE, ...out));
}

/** `world.queries`. They see every change so far. Without a filter they find every shape but sensors. */
export class Queries extends Part {
  /** The first shape along a ray. */
  castRay(origin: Point, translation: Vec2, filter?: Filter): Hit | null {
    return get(hitOrNull, (at, size) =>
      c.p2_world_cast_ray(this.world, put(abi.point, origin), put(abi.vec2, translation), putFilter(filter), at, size),
    );
  }

  /** The first shape that the geometry meets as it moves without turning. It may be any but a tile map. */
  castShape(geometry: Geometry, from: Transform, translation: Vec2, filter?: Filter): Hit | null {
    return get(hitOrNull, (...out) =>
      c.p2_world_cast_shape(
        this.world,
        ...putPlaced(geometry, from),
        put(abi.vec2, translation),
        putFilter(filter),
        ...out,
      ),
    );
  }

  /** Every shape along a cast, nearest first. Null geometry casts a ray. */
  castAll(geometry: Geometry | null, from: Transform, translation: Vec2, filter?: Filter): Hit[] {
    return listHits(filter, (...rest) =>
      c.p2_world_cast_all(this.world, ...putPlaced(geometry, from), put(abi.vec2, translation), ...rest),
    );
  }

  /** The first shape along each ray. */
  castBatch(rays: readonly Ray[], filter?: Filter): (Hit | null)[] {
    return call(() => {
      const hits = scratch(rays.length * HIT_SIZE);
      check(
        c.p2_world_cast_batch(this.world, putArray(rayWriter, rays), rays.length, putFilter(filter), hits, HIT_SIZE),
      );
      return readArray(hitOrNull, hits, rays.length);
    });
  }

  overlapPoint(point: Point, filter?: Filter): Hit[] {
    return listHits(filter, (...rest) => c.p2_world_overlap_point(this.world, put(abi.point, point), ...rest));
  }

  /** The shapes that really overlap the box. */
  overlapBounds(bounds: Bounds, filter?: Filter): Hit[] {
    return listHits(filter, (...rest) => c.p2_world_overlap_bounds(this.world, put(abi.bounds, bounds), ...rest));
  }

  /** The shapes that overlap the geometry. An outline finds what is inside it, and a chain only what it crosses. */
  overlapShape(geometry: Geometry, transform: Transform, filter?: Filter): Hit[] {
    return listHits(filter, (...rest) =>
      c.p2_world_overlap_shape(this.world, ...putPlaced(geometry, transform), ...rest),
    );
  }

  /** The shape nearest to the point, within `maxDistance`. */
  nearest(point: Point, maxDistance: number, filter?: Filter): Hit | null {
    return get(hitOrNull, (...out) =>
      c.p2_world_nearest(this.world, put(abi.point, point), maxDistance, putFilter(filter), ...out),
    );
  }
}
