import * as abi from "./abi.js";
import type { JointDef, JointId, JointState, Point } from "./abi.js";
import { check, command, get, list, put, putDef } from "./call.js";
import type { Fields } from "./codec.js";
import { Part } from "./handle.js";
import { c } from "./module.js";

/** `world.joints`. */
export class Joints extends Part {
  /**
   * Creates a joint. Given points of the world, it is at rest with its anchors there: the anchors, `target`,
   * `referenceAngle` and `length` that the def leaves out come from the bodies' present poses.
   */
  create(def: Fields<JointDef> & Pick<JointDef, "bodyB">, pointA?: Point, pointB = pointA): JointId {
    return get(abi.jointId, (joint) => {
      const at = putDef(abi.jointDef, def, c.p2_joint_def_init);
      if (pointA && pointB) {
        check(c.p2_joint_def_anchor_at(at, this.world, put(abi.point, pointA), put(abi.point, pointB)));
        abi.jointDef.write(at, def);
      }
      return c.p2_joint_create(this.world, at, joint);
    });
  }

  destroy(joint: JointId): void {
    command(() => c.p2_joint_destroy(this.world, joint));
  }

  isValid(joint: JointId): boolean {
    return c.p2_joint_is_valid(this.world, joint) !== 0;
  }

  all(): JointId[] {
    return list(abi.jointId, (...out) => c.p2_world_joints(this.world, ...out));
  }

  getDef(joint: JointId): JointDef {
    return get(abi.jointDef, (...out) => c.p2_joint_get_def(this.world, joint, ...out));
  }

  /** Changes the given fields, and keeps the rest. The type and the bodies are fixed. */
  setDef(joint: JointId, changes: Fields<JointDef>): void {
    const present = (at: number, size: number) => c.p2_joint_get_def(this.world, joint, at, size);
    command(() => c.p2_joint_set_def(this.world, joint, putDef(abi.jointDef, changes, present)));
  }

  /** The joint's position and load, as the last step left them. */
  state(joint: JointId): JointState {
    return get(abi.jointState, (...out) => c.p2_joint_get_state(this.world, joint, ...out));
  }

  setMotorSpeed(joint: JointId, speed: number): void {
    command(() => c.p2_joint_set_motor_speed(this.world, joint, speed));
  }

  /** Moves the point of the world that a joint without `bodyA` is tied to. */
  setTarget(joint: JointId, target: Point): void {
    command(() => c.p2_joint_set_target(this.world, joint, put(abi.point, target)));
  }
}
