import * as abi from "./abi.js";
import type { Bounds, GeometryType, Manifold, Mass, Transform, Vec2 } from "./abi.js";
import { get, list, P2Error, put, putArray, putDef, readArray, scratch } from "./call.js";
import { i32, real, u16, u32 } from "./codec.js";
import { c, stringAt } from "./module.js";

/** A region in a body's frame. Make one with `box`, `circle` and the like, and spread it to set more fields. */
export interface Geometry extends Partial<Omit<abi.Geometry, "pointCount" | "holeCount">> {
  type: GeometryType;
  /** Of a polygon or a chain, or an outline's boundary. */
  points?: readonly Vec2[];
  /** Of an outline. */
  holes?: readonly (readonly Vec2[])[];
  /** A tile map's kinds, row by row from the bottom. Without them every cell is empty. */
  cells?: ArrayLike<number>;
}

export function circle(radius: number, center: Vec2 = { x: 0, y: 0 }): Geometry {
  return { type: "circle", radius, center };
}

/** A box of the full width and height. */
export function box(width: number, height: number, center: Vec2 = { x: 0, y: 0 }, angle = 0): Geometry {
  return { type: "box", size: { x: width, y: height }, center, angle };
}

/** A capsule whose caps are centred on `a` and `b`. */
export function capsule(a: Vec2, b: Vec2, radius: number): Geometry {
  return { type: "capsule", a, b, radius };
}

export function segment(a: Vec2, b: Vec2): Geometry {
  return { type: "segment", a, b };
}

/** A convex polygon in either winding, grown by `radius`. */
export function polygon(points: readonly Vec2[], radius = 0): Geometry {
  return { type: "polygon", points, radius };
}

export function chain(points: readonly Vec2[], options: Pick<Geometry, "loop" | "oneSided"> = {}): Geometry {
  return { ...options, type: "chain", points };
}

/** The area inside the points, concave or not, less any holes. */
export function outline(points: readonly Vec2[], holes: Geometry["holes"] = []): Geometry {
  return { type: "outline", points, holes };
}

/** A map of square cells for a static body. Each holds 0 (empty) to `kindCount`. */
export function tiles(
  columns: number,
  rows: number,
  cellSize: number,
  kindCount: number,
  cells?: ArrayLike<number>,
): Geometry {
  return { type: "tiles", columns, rows, size: { x: cellSize, y: cellSize }, kindCount, cells };
}

const { offsets } = abi.geometry;

function attachRings(at: number, boundary: readonly Vec2[], holes: Geometry["holes"] = []): void {
  let pointCount = boundary.length;
  const starts = holes.map((hole) => (pointCount += hole.length) - hole.length);
  abi.geometry.write(at, { pointCount, holeCount: holes.length });
  u32.write(at + offsets.points, putArray(abi.vec2, [boundary, ...holes].flat()));
  if (holes.length > 0) u32.write(at + offsets.holeStarts, putArray(i32, starts));
}

/** @internal Copies geometry and its arrays to scratch. */
export function putGeometry({ points, holes, cells, ...fields }: Geometry): number {
  const at = putDef(abi.geometry, fields, c.p2_geometry_init);
  if (points) attachRings(at, points, holes);
  if (cells) {
    // C takes the array's length on trust.
    const { columns, rows } = abi.geometry.read(at);
    if (cells.length !== columns * rows) throw new RangeError(`${columns} x ${rows} tiles have ${cells.length} cells`);
    u32.write(at + offsets.cells, putArray(u16, cells));
  }
  return at;
}

/** @internal */
export const geometryReader = {
  size: abi.geometry.size,
  read(at: number): Geometry {
    const { pointCount, holeCount, ...fields } = abi.geometry.read(at);
    const all = readArray(abi.vec2, u32.read(at + offsets.points), pointCount);
    const starts = [0, ...readArray(i32, u32.read(at + offsets.holeStarts), holeCount)];
    const [points, ...holes] = starts.map((start, i) => all.slice(start, starts[i + 1]));
    const cells = new Uint16Array(readArray(u16, u32.read(at + offsets.cells), fields.columns * fields.rows));
    return { ...fields, ...(pointCount > 0 && { points, holes }), ...(cells.length > 0 && { cells }) };
  },
};

const MESSAGE_SIZE = 256;

/** With no world there is no error callback, so the reason has to be asked for. */
function putChecked(geometry: Geometry): number {
  const at = putGeometry(geometry);
  const message = scratch(MESSAGE_SIZE);
  const status = c.p2_geometry_check(at, message, MESSAGE_SIZE);
  if (status) throw new P2Error(abi.status.name(status), stringAt(message));
  return at;
}

/** The mass of any geometry but a tile map. */
export function massOf(geometry: Geometry, density = 1): Mass {
  return get(abi.mass, (at, size) => c.p2_geometry_mass(putChecked(geometry), real(density), at, size));
}

/** The tight bounds of geometry placed by a transform. */
export function boundsOf(geometry: Geometry, transform: Transform): Bounds {
  return get(abi.bounds, (at) => c.p2_geometry_bounds(putChecked(geometry), put(abi.transform, transform), at));
}

/** Collides two convex geometries. When they are apart, the manifold describes the shortest gap. */
export function collide(a: Geometry, transformA: Transform, b: Geometry, transformB: Transform): Manifold {
  return get(abi.manifold, (at, size) =>
    c.p2_collide(
      putChecked(a),
      put(abi.transform, transformA),
      putChecked(b),
      put(abi.transform, transformB),
      at,
      size,
    ),
  );
}

/** The corners of the points' convex hull, anticlockwise. */
export function convexHull(points: readonly Vec2[]): Vec2[] {
  return list(abi.vec2, (...out) => c.p2_convex_hull(putArray(abi.vec2, points), points.length, ...out));
}
