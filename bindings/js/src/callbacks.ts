// What C calls. Each callback's context is the key of a world's callbacks.
import * as abi from "./abi.js";
import type { Contact, Point, ShapeId, Transform, Vec2 } from "./abi.js";
import { fail, P2Error, readArray } from "./call.js";
import { f32, unsigned } from "./codec.js";
import { stringAt } from "./module.js";

export interface Material {
  friction: number;
  restitution: number;
}

/** A callback may read the world, but not change it. If one throws, the step finishes and then throws that. */
export interface Callbacks {
  /** Whether two shapes may collide. Asked when they come near, if one has `filterCallback`. */
  filter?: ((a: ShapeId, b: ShapeId) => boolean) | null;
  /** May change the material that the rules gave two shapes. Asked when they come near. */
  mix?: ((a: ShapeId, b: ShapeId, material: Material) => void) | null;
  /** May change a contact's material, or set `disabled`. Asked in each step, for shapes with `preSolve`. */
  preSolve?: ((contact: Contact) => void) | null;
}

/** Receives debug drawing. Colours are 0xRRGGBB. */
export interface Painter {
  /** Anticlockwise `points` in the transform's frame, grown by `radius`: one is a circle, and two a capsule. */
  piece?(transform: Transform, points: Vec2[], radius: number, color: number, shape: ShapeId): void;
  line?(from: Point, to: Point, color: number): void;
  point?(point: Point, color: number): void;
}

export const callbacksByKey = new Map<number, Callbacks>();

/** Each query's `accept`, by the address of its filter, which a later query takes over. */
export const acceptByAddress = new Map<number, (shape: ShapeId) => boolean>();

/** Drawing is replayed once C has returned, so a painter is free to throw or to change the world. */
export const strokes: ((painter: Painter) => void)[] = [];

function guarded<Arguments extends unknown[]>(body: (callbacks: Callbacks, ...rest: Arguments) => boolean | void) {
  return (key: number, ...rest: Arguments): boolean | void => {
    try {
      return body(callbacksByKey.get(key)!, ...rest);
    } catch (error) {
      fail(error);
      return true;
    }
  };
}

export const callbackImports = {
  error(_key: number, status: number, message: number) {
    fail(new P2Error(abi.status.name(status), stringAt(message)));
  },

  filter: guarded(({ filter }, a: ShapeId, b: ShapeId) => Boolean(filter!(unsigned(a), unsigned(b)))),

  accept(filter: number, shape: ShapeId) {
    try {
      return Boolean(acceptByAddress.get(filter)!(unsigned(shape)));
    } catch (error) {
      fail(error);
      return false;
    }
  },

  mix: guarded(({ mix }, a: ShapeId, b: ShapeId, friction: number, restitution: number) => {
    const material = { friction: f32.read(friction), restitution: f32.read(restitution) };
    mix!(unsigned(a), unsigned(b), material);
    f32.write(friction, material.friction);
    f32.write(restitution, material.restitution);
  }),

  pre_solve: guarded(({ preSolve }, at: number) => {
    const contact = abi.contact.read(at);
    preSolve!(contact);
    abi.contact.write(at, contact);
  }),

  draw_piece(
    _key: number,
    shape: ShapeId,
    transformAt: number,
    pointsAt: number,
    count: number,
    radius: number,
    color: number,
  ) {
    const transform = abi.transform.read(transformAt);
    const points = readArray(abi.vec2, pointsAt, count);
    strokes.push((painter) => painter.piece?.(transform, points, radius, color, unsigned(shape)));
  },

  draw_line(_key: number, fromAt: number, toAt: number, color: number) {
    const [from, to] = [abi.point.read(fromAt), abi.point.read(toAt)];
    strokes.push((painter) => painter.line?.(from, to, color));
  },

  draw_point(_key: number, at: number, color: number) {
    const point = abi.point.read(at);
    strokes.push((painter) => painter.point?.(point, color));
  },
};
