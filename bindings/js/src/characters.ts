import * as abi from "./abi.js";
import type { BodyId, CharacterDef, CharacterState, Vec2 } from "./abi.js";
import { command, get, put, putDef } from "./call.js";
import type { Fields } from "./codec.js";
import { Part } from "./handle.js";
import { c } from "./module.js";

/** `world.characters`: kinematic bodies that slide along what they meet. Each is named by its body's id. */
export class Characters extends Part {
  /** Makes a kinematic body a character. Its oldest convex shape that is not a sensor is what collides. */
  create(body: BodyId, def: Fields<CharacterDef> = {}): void {
    command(() => c.p2_character_set_def(this.world, body, putDef(abi.characterDef, def, c.p2_character_def_init)));
  }

  getDef(body: BodyId): CharacterDef {
    return get(abi.characterDef, (...out) => c.p2_character_get_def(this.world, body, ...out));
  }

  /** Changes the given fields, and keeps the rest. */
  setDef(body: BodyId, changes: Fields<CharacterDef>): void {
    const present = (at: number, size: number) => c.p2_character_get_def(this.world, body, at, size);
    command(() => c.p2_character_set_def(this.world, body, putDef(abi.characterDef, changes, present)));
  }

  /** Sets the velocity to keep, relative to the ground. Add gravity to the state's `velocity` yourself. */
  setVelocity(body: BodyId, velocity: Vec2): void {
    command(() => c.p2_character_set_velocity(this.world, body, put(abi.vec2, velocity)));
  }

  /** What the last step found. */
  state(body: BodyId): CharacterState {
    return get(abi.characterState, (...out) => c.p2_character_get_state(this.world, body, ...out));
  }
}
