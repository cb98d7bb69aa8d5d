export { colors } from "./abi.js";
export type {
  BodyDef,
  BodyId,
  BodyType,
  Bounds,
  Broadphase,
  CharacterDef,
  CharacterState,
  ClipOperation,
  Contact,
  Draw,
  Event,
  EventType,
  FieldDef,
  GeometryType,
  Hit,
  Integrator,
  JointDef,
  JointId,
  JointState,
  JointType,
  Manifold,
  Mass,
  MixRule,
  Point,
  QueryFilter,
  Reason,
  Rot,
  ShapeDef,
  ShapeId,
  Simd,
  Stats,
  Status,
  Transform,
  Vec2,
  WorldDef,
} from "./abi.js";
export type { Bodies } from "./bodies.js";
export type { BodyStates, Moved } from "./bulk.js";
export type { Bytes } from "./bytes.js";
export { P2Error } from "./call.js";
export type { Callbacks, Material, Painter } from "./callbacks.js";
export { type Camera, CanvasPainter, cssColor } from "./canvas.js";
export type { Characters } from "./characters.js";
export { type Bitmap, clip, scaled, trace, type TraceOptions } from "./clip.js";
export type { Fields } from "./codec.js";
export {
  boundsOf,
  box,
  capsule,
  chain,
  circle,
  collide,
  convexHull,
  type Geometry,
  massOf,
  outline,
  polygon,
  segment,
  tiles,
} from "./geometry.js";
export { init, type Source, version } from "./init.js";
export type { Joints } from "./joints.js";
export * from "./math.js";
export type { Filter, Queries, Ray } from "./queries.js";
export type { Shapes } from "./shapes.js";
export { World } from "./world.js";
