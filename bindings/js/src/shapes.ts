import * as abi from "./abi.js";
import type { BodyId, Bounds, FieldDef, ShapeDef, ShapeId } from "./abi.js";
import { call, check, command, get, list, putDef, scratch } from "./call.js";
import { type Fields, integer, u32, unsigned } from "./codec.js";
import { type Geometry, geometryReader, putGeometry } from "./geometry.js";
import { Part } from "./handle.js";
import { c } from "./module.js";

/** `world.shapes`: geometry on a body, with a material and a filter. */
export class Shapes extends Part {
  create(body: BodyId, geometry: Geometry, def: Fields<ShapeDef> = {}): ShapeId {
    return get(abi.shapeId, (at) =>
      c.p2_shape_create(this.world, body, putDef(abi.shapeDef, def, c.p2_shape_def_init), putGeometry(geometry), at),
    );
  }

  destroy(shape: ShapeId): void {
    command(() => c.p2_shape_destroy(this.world, shape));
  }

  isValid(shape: ShapeId): boolean {
    return c.p2_shape_is_valid(this.world, shape) !== 0;
  }

  body(shape: ShapeId): BodyId {
    return unsigned(call(() => c.p2_shape_body(this.world, shape)));
  }

  /** Moves the shape to another body. It keeps its id, its place in the world and its momentum. */
  setBody(shape: ShapeId, body: BodyId): void {
    command(() => c.p2_shape_set_body(this.world, shape, body));
  }

  userData(shape: ShapeId): bigint {
    return unsigned(call(() => c.p2_shape_user_data(this.world, shape)));
  }

  /** The tight bounds in the world. */
  bounds(shape: ShapeId): Bounds {
    return get(abi.bounds, (at) => c.p2_shape_bounds(at, this.world, shape));
  }

  getDef(shape: ShapeId): ShapeDef {
    return get(abi.shapeDef, (...out) => c.p2_shape_get_def(this.world, shape, ...out));
  }

  /** The def, with the material of the chain's segment that begins at point `part`, or of that kind of tile. */
  getMaterial(shape: ShapeId, part: number): ShapeDef {
    return get(abi.shapeDef, (...out) => c.p2_shape_get_material(this.world, shape, integer(part), ...out));
  }

  /** Changes the given fields, and keeps the rest. */
  setDef(shape: ShapeId, changes: Fields<ShapeDef>): void {
    command(() => c.p2_shape_set_def(this.world, shape, this.putChangedDef(shape, changes)));
  }

  /** A copy of the geometry. A polygon comes back cleaned. */
  geometry(shape: ShapeId): Geometry {
    return get(geometryReader, (at, size) => {
      const neededAt = scratch(u32.size);
      check(c.p2_shape_get_geometry(this.world, shape, at, size, 0, 0, neededAt));
      const needed = u32.read(neededAt);
      return c.p2_shape_get_geometry(this.world, shape, at, size, scratch(needed), needed, 0);
    });
  }

  /** Replaces the geometry with any other. The id stays. */
  setGeometry(shape: ShapeId, geometry: Geometry): void {
    command(() => c.p2_shape_set_geometry(this.world, shape, putGeometry(geometry)));
  }

  /** The shape's field, or the default, which does nothing. */
  getField(sensor: ShapeId): FieldDef {
    return get(abi.fieldDef, (...out) => c.p2_shape_get_field(this.world, sensor, ...out));
  }

  /** Changes the given parts of a sensor's field, and keeps the rest. Null removes the field. */
  setField(sensor: ShapeId, changes: Fields<FieldDef> | null): void {
    command(() => {
      const def = changes
        ? putDef(abi.fieldDef, changes, (...out) => c.p2_shape_get_field(this.world, sensor, ...out))
        : 0;
      return c.p2_shape_set_field(this.world, sensor, def);
    });
  }

  /** The shapes that are visiting a sensor. */
  visitors(sensor: ShapeId): ShapeId[] {
    return list(abi.shapeId, (...out) => c.p2_sensor_visitors(this.world, sensor, ...out));
  }

  /**
   * Gives `count` segments of a chain a material of their own, from the one that begins at point `first`. `material`
   * changes the chain's friction, restitution, rolling resistance, surface speed or `oneWay`; null takes the chain's.
   */
  setChainMaterial(chain: ShapeId, first: number, count: number, material: Fields<ShapeDef> | null): void {
    command(() => {
      const def = material ? this.putChangedDef(chain, material) : 0;
      return c.p2_chain_set_material(this.world, chain, integer(first), integer(count), def);
    });
  }

  /**
   * Says what one kind of tile, from 1, is. `piece` is convex, and measured from its cell's lower left corner;
   * null fills the cell. `material` changes the map's friction, restitution, rolling resistance, surface speed
   * or `oneWay`.
   */
  setTileKind(map: ShapeId, kind: number, piece: Geometry | null, material?: Fields<ShapeDef>): void {
    command(() => {
      const def = material ? this.putChangedDef(map, material) : 0;
      return c.p2_tiles_set_kind(this.world, map, integer(kind), def, piece ? putGeometry(piece) : 0);
    });
  }

  /** Sets one cell to a kind, or to 0 to empty it. */
  setTile(map: ShapeId, column: number, row: number, kind: number): void {
    command(() => c.p2_tiles_set_cell(this.world, map, integer(column), integer(row), integer(kind)));
  }

  /** The kind in a cell. Cells outside the map are empty. */
  tile(map: ShapeId, column: number, row: number): number {
    return call(() => c.p2_tiles_cell(this.world, map, integer(column), integer(row)));
  }

  private putChangedDef(shape: ShapeId, changes: Fields<ShapeDef>): number {
    return putDef(abi.shapeDef, changes, (...out) => c.p2_shape_get_def(this.world, shape, ...out));
  }
}
