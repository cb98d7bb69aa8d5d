import * as abi from "./abi.js";
import type { BodyId, Draw, Event, Point, Stats, WorldDef } from "./abi.js";
import { Bodies } from "./bodies.js";
import { type BodyStates, type Moved, MovedReader, writeBodies } from "./bulk.js";
import { type Bytes, viewBytes } from "./bytes.js";
import { call, check, command, get, put, putBytes, putDef, scratch } from "./call.js";
import { type Callbacks, callbacksByKey, type Painter, strokes } from "./callbacks.js";
import { Characters } from "./characters.js";
import { type Fields, i32, u32, unsigned } from "./codec.js";
import { Handle } from "./handle.js";
import { Joints } from "./joints.js";
import { bytesAt, c } from "./module.js";
import { type Filter, putFilter, Queries } from "./queries.js";
import { Shapes } from "./shapes.js";

let lastKey = 0;

function putWorldDef(fields: Fields<WorldDef>, callbacks: Callbacks, key: number, fill: typeof c.p2_world_def_init) {
  const at = putDef(abi.worldDef, fields, fill);
  const { offsets } = abi.worldDef;
  const addresses = {
    error: c.address_of_error(),
    filter: callbacks.filter ? c.address_of_filter() : 0,
    mix: callbacks.mix ? c.address_of_mix() : 0,
    preSolve: callbacks.preSolve ? c.address_of_pre_solve() : 0,
  };
  for (const name of ["error", "filter", "mix", "preSolve"] as const) {
    u32.write(at + offsets[name], addresses[name]);
    u32.write(at + offsets[`${name}Context`], key);
  }
  return at;
}

/** A simulation. It lives in the module's memory, which is not garbage-collected: call `destroy`. */
export class World {
  readonly bodies: Bodies;
  readonly shapes: Shapes;
  readonly joints: Joints;
  readonly characters: Characters;
  readonly queries: Queries;
  private readonly handle: Handle;
  private readonly key = ++lastKey;
  private readonly movedReader = new MovedReader();

  constructor({ filter, mix, preSolve, ...fields }: Fields<WorldDef> & Callbacks = {}) {
    const callbacks = { filter, mix, preSolve };
    this.handle = new Handle(
      get(u32, (at) => c.p2_world_create(putWorldDef(fields, callbacks, this.key, c.p2_world_def_init), at)),
    );
    callbacksByKey.set(this.key, callbacks);
    this.bodies = new Bodies(this.handle);
    this.shapes = new Shapes(this.handle);
    this.joints = new Joints(this.handle);
    this.characters = new Characters(this.handle);
    this.queries = new Queries(this.handle);
  }

  /** Frees the world and all that is in it. Doing so again is fine; any other use throws. */
  destroy(): void {
    if (!this.handle.isOpen) return;
    command(() => c.p2_world_destroy(this.handle.world));
    this.handle.close();
    callbacksByKey.delete(this.key);
  }

  getDef(): WorldDef {
    return get(abi.worldDef, (...out) => c.p2_world_get_def(this.handle.world, ...out));
  }

  /** Changes the given settings and callbacks, and keeps the rest. Null removes a callback. */
  setDef(changes: Fields<WorldDef> & Callbacks): void {
    const { world } = this.handle;
    const old = callbacksByKey.get(this.key)!;
    const { filter = old.filter, mix = old.mix, preSolve = old.preSolve, ...fields } = changes;
    const callbacks = { filter, mix, preSolve };
    const present = (at: number, size: number) => c.p2_world_get_def(world, at, size);
    command(() => c.p2_world_set_def(world, putWorldDef(fields, callbacks, this.key, present)));
    callbacksByKey.set(this.key, callbacks);
  }

  /** Advances by `dt` seconds, then clears the applied forces. Keep `dt` constant. */
  step(dt: number): void {
    command(() => c.p2_world_step(this.handle.world, dt));
  }

  /**
   * Adds a frame's real time, runs the steps of `fixedStep` that are due, and returns how many those were.
   * A negative time counts as 0: a frame's timestamp can be earlier than a `performance.now()` taken before it.
   *
   * `beforeStep` runs before each, with its length, and may change the world. If it throws, that step and the rest
   * stay due, and `advance(0, beforeStep)` goes on with the same frame.
   */
  advance(seconds: number, beforeStep?: (dt: number) => void): number {
    if (seconds < 0 && Number.isFinite(seconds)) seconds = 0;
    if (beforeStep === undefined) return get(i32, (steps) => c.p2_world_advance(this.handle.world, seconds, steps));
    if (typeof beforeStep !== "function") throw new TypeError("expected a function");
    const due = get(i32, (at) => c.p2_world_begin_advance(this.handle.world, seconds, at));
    for (let step = 0; step < due; step++) {
      beforeStep(this.getDef().fixedStep);
      command(() => c.p2_world_advance_step(this.handle.world));
    }
    return due;
  }

  /** What happened in the last `step` or `advance`. */
  events(): Event[] {
    const { world } = this.handle;
    return Array.from({ length: c.p2_world_event_count(world) }, (_, index) =>
      get(abi.event, (...out) => c.p2_world_get_event(world, index, ...out)),
    );
  }

  /** The state of the bodies that may have moved, in typed arrays. Read it after every frame. */
  readMoved(): Moved {
    return this.movedReader.read(this.handle.world);
  }

  /** Sets many bodies' poses or velocities. If one is refused, none is written. */
  writeBodies(bodies: ArrayLike<BodyId>, states: BodyStates): void {
    writeBodies(this.handle.world, bodies, states);
  }

  /** Pushes dynamic bodies away by `impulse` N s for each metre of width, fading to nothing at `radius`. */
  explode(center: Point, radius: number, impulse: number, filter?: Filter): void {
    command(() => c.p2_world_explode(this.handle.world, put(abi.point, center), radius, impulse, putFilter(filter)));
  }

  /** A hash of all state that decides the future. The native library gives the same. */
  hash(): bigint {
    return unsigned(call(() => c.p2_world_hash(this.handle.world)));
  }

  /** Makes this world continue exactly as `source` would, with the same ids. It keeps its own callbacks. */
  copyFrom(source: World): void {
    command(() => c.p2_world_copy(this.handle.world, source.handle.world));
  }

  /** The simulation as bytes, in the native library's format. */
  save(): Uint8Array<ArrayBuffer> {
    return call(() => {
      const size = get(u32, (at) => c.p2_world_save(this.handle.world, 0, 0, at));
      const at = scratch(size);
      check(c.p2_world_save(this.handle.world, at, size, scratch(u32.size)));
      return bytesAt(at, size).slice();
    });
  }

  /** Replaces the simulation with a saved one. */
  load(saved: Bytes): void {
    const bytes = viewBytes(saved);
    command(() => c.p2_world_load(this.handle.world, putBytes(bytes), bytes.length));
  }

  /** What the world holds, and what its last step did. */
  stats(): Stats {
    return get(abi.stats, (...out) => c.p2_world_get_stats(this.handle.world, ...out));
  }

  /** Cross-checks the internal structures, slowly, and throws if they are damaged. */
  validate(): void {
    command(() => c.p2_world_validate(this.handle.world));
  }

  /** Debug drawing: by default shapes, joints and sleep. */
  draw(painter: Painter, settings: Fields<Draw> = {}): void {
    command(() => {
      const at = putDef(abi.draw, settings, c.p2_draw_init);
      u32.write(at + abi.draw.offsets.piece, c.address_of_draw_piece());
      u32.write(at + abi.draw.offsets.line, c.address_of_draw_line());
      u32.write(at + abi.draw.offsets.point, c.address_of_draw_point());
      return c.p2_world_draw(this.handle.world, at);
    });
    for (const stroke of strokes.splice(0)) stroke(painter);
  }
}
