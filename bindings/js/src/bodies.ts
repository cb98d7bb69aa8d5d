import * as abi from "./abi.js";
import type { BodyDef, BodyId, BodyType, Contact, JointId, Mass, Point, ShapeId, Transform, Vec2 } from "./abi.js";
import { call, check, command, get, list, listInScratch, put, putDef, readArray, scratch } from "./call.js";
import { type Fields, i32, unsigned } from "./codec.js";
import { type Geometry, putGeometry } from "./geometry.js";
import { Part } from "./handle.js";
import { c } from "./module.js";

const USUAL_PIECES = 64;

/** `world.bodies`. Velocities, forces and impulses are in world axes. A change wakes the body. */
export class Bodies extends Part {
  /** Creates a body with no shapes: a static one, unless `type` says otherwise. */
  create(def: Fields<BodyDef> = {}): BodyId {
    return get(abi.bodyId, (at) => c.p2_body_create(this.world, putDef(abi.bodyDef, def, c.p2_body_def_init), at));
  }

  /** Destroys the body with its shapes and joints. */
  destroy(body: BodyId): void {
    command(() => c.p2_body_destroy(this.world, body));
  }

  isValid(body: BodyId): boolean {
    return c.p2_body_is_valid(this.world, body) !== 0;
  }

  all(): BodyId[] {
    return list(abi.bodyId, (...out) => c.p2_world_bodies(this.world, ...out));
  }

  /** The body's settings and present state. */
  getDef(body: BodyId): BodyDef {
    return get(abi.bodyDef, (...out) => c.p2_body_get_def(this.world, body, ...out));
  }

  /** Changes the given fields, and keeps the rest. */
  setDef(body: BodyId, changes: Fields<BodyDef>): void {
    const present = (at: number, size: number) => c.p2_body_get_def(this.world, body, at, size);
    command(() => c.p2_body_set_def(this.world, body, putDef(abi.bodyDef, changes, present)));
  }

  /** The mass in use, which is 0 unless the body is dynamic. */
  mass(body: BodyId): Mass {
    return get(abi.mass, (...out) => c.p2_body_get_mass(this.world, body, ...out));
  }

  type(body: BodyId): BodyType {
    return abi.bodyType.name(call(() => c.p2_body_type(this.world, body)));
  }

  userData(body: BodyId): bigint {
    return unsigned(call(() => c.p2_body_user_data(this.world, body)));
  }

  position(body: BodyId): Point {
    return get(abi.point, (at) => c.p2_body_position(at, this.world, body));
  }

  /** In radians. It counts whole turns, so it never jumps. */
  angle(body: BodyId): number {
    return call(() => c.p2_body_angle(this.world, body));
  }

  transform(body: BodyId): Transform {
    return get(abi.transform, (at) => c.p2_body_transform(at, this.world, body));
  }

  /** Where to draw the body: between its last two steps, by the time that `world.advance` has left over. */
  drawTransform(body: BodyId): Transform {
    return get(abi.transform, (at) => c.p2_body_draw_transform(at, this.world, body));
  }

  /** Of the centre of mass, or of the part of the body that is at `point`. */
  velocity(body: BodyId, point?: Point): Vec2 {
    return get(abi.vec2, (at) =>
      point
        ? c.p2_body_velocity_at(at, this.world, body, put(abi.point, point))
        : c.p2_body_velocity(at, this.world, body),
    );
  }

  angularVelocity(body: BodyId): number {
    return call(() => c.p2_body_angular_velocity(this.world, body));
  }

  isAwake(body: BodyId): boolean {
    return call(() => c.p2_body_is_awake(this.world, body)) !== 0;
  }

  /** Teleports the body, keeping its velocity. */
  setPose(body: BodyId, position: Point, angle: number): void {
    command(() => c.p2_body_set_pose(this.world, body, put(abi.point, position), angle));
  }

  setVelocity(body: BodyId, velocity: Vec2): void {
    command(() => c.p2_body_set_velocity(this.world, body, put(abi.vec2, velocity)));
  }

  setAngularVelocity(body: BodyId, angularVelocity: number): void {
    command(() => c.p2_body_set_angular_velocity(this.world, body, angularVelocity));
  }

  /** Wakes the body and its island, or stops the body and puts it to sleep. */
  setAwake(body: BodyId, awake: boolean): void {
    command(() => c.p2_body_set_awake(this.world, body, Boolean(awake)));
  }

  /** Gives a kinematic body the velocity that takes it to the pose in `seconds`, and stops it there. */
  setTarget(body: BodyId, position: Point, angle: number, seconds: number): void {
    command(() => c.p2_body_set_target(this.world, body, put(abi.point, position), angle, seconds));
  }

  /** Adds newtons for the next step, at the centre of mass or at a point of the world. */
  applyForce(body: BodyId, force: Vec2, point?: Point): void {
    command(() =>
      point
        ? c.p2_body_apply_force_at(this.world, body, put(abi.vec2, force), put(abi.point, point))
        : c.p2_body_apply_force(this.world, body, put(abi.vec2, force)),
    );
  }

  /** Adds newton metres for the next step. */
  applyTorque(body: BodyId, torque: number): void {
    command(() => c.p2_body_apply_torque(this.world, body, torque));
  }

  /** Changes the momentum at once, at the centre of mass or at a point of the world. */
  applyImpulse(body: BodyId, impulse: Vec2, point?: Point): void {
    command(() =>
      point
        ? c.p2_body_apply_impulse_at(this.world, body, put(abi.vec2, impulse), put(abi.point, point))
        : c.p2_body_apply_impulse(this.world, body, put(abi.vec2, impulse)),
    );
  }

  applyAngularImpulse(body: BodyId, impulse: number): void {
    command(() => c.p2_body_apply_angular_impulse(this.world, body, impulse));
  }

  /** Lets the body fall through the one-way surfaces that it stands on. */
  dropThrough(body: BodyId): void {
    command(() => c.p2_body_drop_through(this.world, body));
  }

  /**
   * Takes the area of `cutter`, which `transform` places in the world, out of the body. A segment or chain slices
   * instead. Returns the new bodies that came apart, from the heaviest. A body with nothing solid left is destroyed.
   */
  carve(body: BodyId, cutter: Geometry, transform: Transform): BodyId[] {
    return call(() => {
      // A carve cannot be made again with a longer list, so a long list is of the bodies that were not there before.
      const before = listInScratch(abi.bodyId.size, 0, (...out) => c.p2_world_bodies(this.world, ...out));
      const [pieces, countAt] = [scratch(USUAL_PIECES * abi.bodyId.size), scratch(i32.size)];
      const pose = put(abi.transform, transform);
      check(c.p2_body_carve(this.world, body, putGeometry(cutter), pose, pieces, USUAL_PIECES, countAt));
      const count = i32.read(countAt);
      if (count <= USUAL_PIECES) return readArray(abi.bodyId, pieces, count);
      // Each new body takes the lowest free slot, and the world lists by slot, so the order is the same.
      const old = new Set(readArray(abi.bodyId, before.at, before.count));
      return this.all().filter((id) => !old.has(id));
    });
  }

  /** Oldest first. */
  shapes(body: BodyId): ShapeId[] {
    return list(abi.shapeId, (...out) => c.p2_body_shapes(this.world, body, ...out));
  }

  joints(body: BodyId): JointId[] {
    return list(abi.jointId, (...out) => c.p2_body_joints(this.world, body, ...out));
  }

  /** The contacts that the last step left, with the body as side a. */
  contacts(body: BodyId): Contact[] {
    return list(abi.contact, (at, ...out) => c.p2_body_contacts(this.world, body, at, abi.contact.size, ...out));
  }
}
