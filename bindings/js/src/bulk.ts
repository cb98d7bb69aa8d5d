// Many bodies' state in typed arrays.
import * as abi from "./abi.js";
import type { BodyId } from "./abi.js";
import { call, command, listInScratch, scratch } from "./call.js";
import { bytesAt, c, memory } from "./module.js";

/** The bodies that may have moved. The next `readMoved` of the same world overwrites the arrays. */
export interface Moved {
  count: number;
  bodies: { readonly [index: number]: BodyId } & BigUint64Array;
  userData: BigUint64Array;
  /** x, y and angle of each body. */
  poses: Float64Array;
  /** The same, between the last two steps by the time that `world.advance` has left over. */
  drawPoses: Float64Array;
  /** x, y and angular velocity of each body. */
  velocities: Float32Array;
  /** 1 or 0. */
  awake: Uint8Array;
}

/** Three numbers for each body, as in `Moved`. What is left out stays as it is. */
export interface BodyStates {
  poses?: ArrayLike<number>;
  velocities?: ArrayLike<number>;
  /** x and y of a force, and a torque, to apply. */
  forces?: ArrayLike<number>;
}

const { size, offsets } = abi.bodyState;
const BYTES_A_BODY = 2 * 8 + 2 * 24 + 12 + 1;

/** Lays the arrays end to end, widest first so that each is aligned. */
function layOut(buffer: ArrayBuffer, count: number): Moved {
  const end = (array: ArrayBufferView) => array.byteOffset + array.byteLength;
  const bodies = new BigUint64Array(buffer, 0, count) as Moved["bodies"];
  const userData = new BigUint64Array(buffer, end(bodies), count);
  const poses = new Float64Array(buffer, end(userData), 3 * count);
  const drawPoses = new Float64Array(buffer, end(poses), 3 * count);
  const velocities = new Float32Array(buffer, end(drawPoses), 3 * count);
  const awake = new Uint8Array(buffer, end(velocities), count);
  return { count, bodies, userData, poses, drawPoses, velocities, awake };
}

function unpack(start: number, moved: Moved): void {
  const view = memory();
  const words = new BigUint64Array(view.buffer);
  const bodies: BigUint64Array = moved.bodies;
  const copyPose = (to: Float64Array, i: number, position: number, angle: number) => {
    to[3 * i] = view.getFloat64(position + abi.point.offsets.x, true);
    to[3 * i + 1] = view.getFloat64(position + abi.point.offsets.y, true);
    to[3 * i + 2] = view.getFloat32(angle, true);
  };
  for (let i = 0, at = start; i < moved.count; i++, at += size) {
    bodies[i] = words[(at + offsets.body) >> 3];
    moved.userData[i] = words[(at + offsets.userData) >> 3];
    copyPose(moved.poses, i, at + offsets.position, at + offsets.angle);
    copyPose(moved.drawPoses, i, at + offsets.drawPosition, at + offsets.drawAngle);
    moved.velocities[3 * i] = view.getFloat32(at + offsets.velocity + abi.vec2.offsets.x, true);
    moved.velocities[3 * i + 1] = view.getFloat32(at + offsets.velocity + abi.vec2.offsets.y, true);
    moved.velocities[3 * i + 2] = view.getFloat32(at + offsets.angularVelocity, true);
    moved.awake[i] = view.getUint32(at + offsets.awake, true);
  }
}

/** Copies out of the module, whose memory moves as it grows, into a buffer that it keeps for the next time. */
export class MovedReader {
  private buffer = new ArrayBuffer(0);

  read(world: number): Moved {
    return call(() => {
      const capacity = this.buffer.byteLength / BYTES_A_BODY;
      const { at, count } = listInScratch(size, capacity, (at, ...out) =>
        c.p2_world_read_moved(world, at, size, ...out),
      );
      if (count > capacity) this.buffer = new ArrayBuffer(2 * count * BYTES_A_BODY);
      const moved = layOut(this.buffer, count);
      unpack(at, moved);
      return moved;
    });
  }
}

export function writeBodies(world: number, bodies: ArrayLike<BodyId>, states: BodyStates): void {
  const { poses, velocities, forces } = states;
  for (const array of [poses, velocities, forces]) {
    if (array && array.length !== 3 * bodies.length) {
      throw new RangeError(`${bodies.length} bodies need ${3 * bodies.length} numbers, not ${array.length}`);
    }
  }
  command(() => {
    const start = scratch(size * bodies.length);
    bytesAt(start, size * bodies.length).fill(0);
    for (let i = 0; i < bodies.length; i++) {
      const at = start + i * size;
      abi.bodyId.write(at + offsets.body, bodies[i]);
      if (poses) abi.bodyState.write(at, { position: pair(poses, i), angle: poses[3 * i + 2] });
      if (velocities)
        abi.bodyState.write(at, { velocity: pair(velocities, i), angularVelocity: velocities[3 * i + 2] });
      if (forces) abi.bodyState.write(at, { force: pair(forces, i), torque: forces[3 * i + 2] });
    }
    const { pose, velocity, force } = abi.writeFields;
    const fields = (poses ? pose : 0) | (velocities ? velocity : 0) | (forces ? force : 0);
    return c.p2_world_write_bodies(world, start, size, bodies.length, fields);
  });
}

function pair(triples: ArrayLike<number>, i: number): abi.Vec2 {
  return { x: triples[3 * i], y: triples[3 * i + 1] };
}
