// New geometry from old, without a world.
import * as abi from "./abi.js";
import type { ClipOperation, Transform, Vec2 } from "./abi.js";
import { type Bytes, viewBytes } from "./bytes.js";
import { call, check, put, putBytes, putDef, readArray, scratch } from "./call.js";
import { i32, integer, u32 } from "./codec.js";
import { type Geometry, geometryReader, putGeometry } from "./geometry.js";
import { c } from "./module.js";

const IN_PLACE: Transform = { position: { x: 0, y: 0 }, rotation: { c: 1, s: 0 } };
const { size } = abi.geometry;

/** Room for some 30,000 points. A larger result is worked out twice. */
const FIRST_CAPACITY = 1 << 18;

/** Makes a call that fills a buffer, again if that was too small, and returns where the buffer is. */
function fillBuffer(body: (at: number, capacity: number, needed: number) => number, capacity = FIRST_CAPACITY): number {
  const needed = scratch(u32.size);
  const at = scratch(capacity);
  const status = body(at, capacity, needed);
  if (abi.status.name(status) === "bufferTooSmall") return fillBuffer(body, u32.read(needed));
  check(status);
  return at;
}

type BlockArguments = [outlines: number, size: number, capacity: number, needed: number, count: number];

function readBlock(body: (...block: BlockArguments) => number): Geometry[] {
  const count = scratch(i32.size);
  const block = fillBuffer((at, capacity, needed) => body(at, size, capacity, needed, count));
  return readArray(geometryReader, block, i32.read(count));
}

/**
 * The union, difference or intersection of two solid geometries, as outlines in the frame of `a`, where `transform`
 * places `b`. The union of `a` alone mends an outline that crosses itself.
 */
export function clip(operation: ClipOperation, a: Geometry, b?: Geometry, transform = IN_PLACE): Geometry[] {
  return call(() => {
    const code = u32.read(put(abi.clipOperation, operation));
    const operands = [putGeometry(a), b ? putGeometry(b) : 0, put(abi.transform, transform)] as const;
    return readBlock((...block) => c.p2_geometry_clip(code, ...operands, ...block));
  });
}

/** Rows from the top, with the same number of bytes to each pixel, of which the last counts. An `ImageData` is one. */
export interface Bitmap {
  data: Bytes;
  width: number;
  height: number;
}

export interface TraceOptions {
  /** The least value of a solid pixel: 128 by default. */
  threshold?: number;
  /** In metres: 1 by default. */
  pixelSize?: number;
  /** How many pixels the outlines may stray from the pixels' edges: 1 by default. */
  tolerance?: number;
}

/** The outlines of a bitmap's solid pixels, with its lower left corner at the origin. */
export function trace({ data, width, height }: Bitmap, options: TraceOptions = {}): Geometry[] {
  const bytes = viewBytes(data);
  // C takes the array's length on trust.
  const stride = bytes.length / (integer(width) * integer(height));
  if (!Number.isInteger(stride)) throw new RangeError(`${width} x ${height} pixels have ${bytes.length} bytes`);
  return call(() => {
    const pixels = putBytes(bytes);
    const def = putDef(abi.bitmapDef, { ...options, width, height, stride, pitch: 0 }, c.p2_bitmap_def_init);
    return readBlock((...block) => c.p2_bitmap_trace(pixels + stride - 1, def, ...block));
  });
}

/** Geometry scaled about its origin. A negative factor mirrors. One with a radius needs factors of equal size. */
export function scaled(geometry: Geometry, scale: number | Vec2): Geometry {
  return call(() => {
    const source = putGeometry(geometry);
    const factors = put(abi.vec2, typeof scale === "number" ? { x: scale, y: scale } : scale);
    const result = scratch(size);
    fillBuffer((...buffer) => c.p2_geometry_scale(source, factors, result, size, ...buffer));
    return geometryReader.read(result);
  });
}
