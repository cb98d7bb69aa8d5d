// Values to and from the module's memory. C checks ranges; these refuse what would change on the way there.
import { memory } from "./module.js";

export interface Reader<T> {
  size: number;
  read(at: number): T;
}

export interface Writer<T> {
  size: number;
  write(at: number, value: T): void;
}

export type Codec<T> = Reader<T> & Writer<T>;

/** Some of a struct's fields. A 64-bit field takes a number too. */
export type Fields<T> = { [Key in keyof T]?: bigint extends T[Key] ? bigint | number : T[Key] };

function refuse(value: unknown, wanted: string): never {
  throw new TypeError(`expected ${wanted}, not ${typeof value === "string" ? `"${value}"` : String(value)}`);
}

export function real(value: number): number {
  return typeof value === "number" ? value : refuse(value, "a number");
}

export function integer(value: number): number {
  return typeof value === "number" && (value | 0) === value ? value : refuse(value, "a 32-bit integer");
}

/** Negative numbers count from the top, so that `~4` is a mask of every bit but one. */
export function bits64(value: bigint | number): bigint {
  if (Number.isSafeInteger(value)) return BigInt(value);
  if (typeof value === "bigint" && value >= -(2n ** 63n) && value < 2n ** 64n) return value;
  return refuse(value, "a 64-bit integer");
}

export const f32: Codec<number> = {
  size: 4,
  read: (at) => memory().getFloat32(at, true),
  write: (at, value) => memory().setFloat32(at, real(value), true),
};

export const f64: Codec<number> = {
  size: 8,
  read: (at) => memory().getFloat64(at, true),
  write: (at, value) => memory().setFloat64(at, real(value), true),
};

export const u16: Codec<number> = {
  size: 2,
  read: (at) => memory().getUint16(at, true),
  write: (at, value) => memory().setUint16(at, (value & 0xffff) === value ? value : refuse(value, "0 to 65535"), true),
};

export const i32: Codec<number> = {
  size: 4,
  read: (at) => memory().getInt32(at, true),
  write: (at, value) => memory().setInt32(at, integer(value), true),
};

export const u32: Codec<number> = { ...i32, read: (at) => memory().getUint32(at, true) };

export const u64 = {
  size: 8,
  read: (at: number) => memory().getBigUint64(at, true),
  write: (at: number, value: bigint | number) => memory().setBigUint64(at, bits64(value), true),
};

/** WebAssembly returns 64-bit integers as signed. */
export function unsigned<T extends bigint>(value: T): T {
  return BigInt.asUintN(64, value) as T;
}

export function id<T extends bigint>(): Codec<T> {
  return {
    size: u64.size,
    read: (at) => u64.read(at) as T,
    write: (at, value) => u64.write(at, typeof value === "bigint" ? value : refuse(value, "an id")),
  };
}

export function orNull<T extends bigint>(codec: Codec<T>): Codec<T | null> {
  return {
    size: codec.size,
    read: (at) => codec.read(at) || null,
    write: (at, value) => codec.write(at, value ?? (0n as T)),
  };
}

/** A C enum as strings. */
export function choice<T extends string>(values: Record<T, number>): Codec<T> & { name(value: number): T } {
  const names: T[] = [];
  for (const name in values) names[values[name]] = name;
  const valueOf = (name: T) =>
    Object.hasOwn(values, name) ? values[name] : refuse(name, `one of ${Object.keys(values).join(", ")}`);
  return {
    size: u32.size,
    name: (value) => names[value],
    read: (at) => names[u32.read(at)],
    write: (at, name) => u32.write(at, valueOf(name)),
  };
}

export function readFlag(at: number, bit: number): boolean {
  return (i32.read(at) & bit) !== 0;
}

export function writeFlag(at: number, bit: number, value: boolean): void {
  if (typeof value !== "boolean") refuse(value, "true or false");
  i32.write(at, value ? i32.read(at) | bit : i32.read(at) & ~bit);
}

/** Makes a function that writes the fields it is given over a struct, and refuses a misspelt one. */
export function fieldWriter<T>(struct: string, fields: { [Key in keyof T]: (at: number, value: T[Key]) => void }) {
  const writers = new Map(Object.entries(fields) as [string, (at: number, value: unknown) => void][]);
  return (at: number, values: Fields<T>): void => {
    if (typeof values !== "object" || values === null) refuse(values, `an object with fields of ${struct}`);
    for (const key in values) {
      const write = writers.get(key);
      if (!write) throw new TypeError(`${struct} has no field "${key}"`);
      try {
        if (values[key] !== undefined) write(at, values[key]);
      } catch (error) {
        throw new TypeError(`${struct}.${key}: ${(error as Error).message}`);
      }
    }
  };
}
