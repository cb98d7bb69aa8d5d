// Math.sin and its kin differ between JavaScript engines. These give the same bits everywhere.
import * as abi from "./abi.js";
import type { Point, Rot, Transform, Vec2 } from "./abi.js";
import { call, get, put } from "./call.js";
import { real } from "./codec.js";
import { c } from "./module.js";

/** The cosine and sine of `angle` radians. */
export function rot(angle: number): Rot {
  // C has no status to refuse this with, and would quietly give no rotation.
  if (!Number.isFinite(Math.fround(real(angle)))) throw new RangeError(`the angle is ${angle}`);
  return get(abi.rot, (at) => c.p2_rot(at, angle));
}

/** A rotation's angle, from -pi to pi. It need not be of unit length, so this is also atan2. */
export function rotAngle(rotation: Rot): number {
  return call(() => c.p2_rot_angle(put(abi.rot, rotation)));
}

/** The transform of a frame at `position`, turned by `angle` radians. */
export function transform(position: Point, angle = 0): Transform {
  return { position: { x: position.x, y: position.y }, rotation: rot(angle) };
}

/** Where a point of the frame is in the world. */
export function toWorld(frame: Transform, local: Vec2): Point {
  return get(abi.point, (at) => c.p2_transform_to_world(at, put(abi.transform, frame), put(abi.vec2, local)));
}

/** Where a point of the world is in the frame. */
export function toLocal(frame: Transform, point: Point): Vec2 {
  return get(abi.vec2, (at) => c.p2_transform_to_local(at, put(abi.transform, frame), put(abi.point, point)));
}
