// One call into C: scratch memory for its arguments and results, and its failures as exceptions.
import { status as statuses, type Status } from "./abi.js";
import { i32, type Reader, type Writer } from "./codec.js";
import { bytesAt, c, stringAt } from "./module.js";

/** The library refused a call, and changed nothing. */
export class P2Error extends Error {
  override name = "P2Error";

  constructor(
    /** Why, for a program. The message names the C function, the field and the value. */
    readonly status: Status,
    message: string,
  ) {
    super(message);
  }
}

const ARENA_SIZE = 1 << 16;
const MAX_BLOCK = 2 ** 31 - 1;

// Scratch is a stack, since a callback may make calls of its own. What does not fit comes from malloc.
let arena = 0;
let used = 0;
const blocks: number[] = [];
let failure: { error: unknown } | undefined;

function allocate(size: number): number {
  const at = size <= MAX_BLOCK ? c.malloc(size) : 0;
  if (at === 0) throw new P2Error("outOfMemory", `no memory for ${size} bytes`);
  return at;
}

/** `size` bytes that last until the present call ends. */
export function scratch(size: number): number {
  arena ||= allocate(ARENA_SIZE);
  if (used + size > ARENA_SIZE) return blocks[blocks.push(allocate(size)) - 1];
  const at = arena + used;
  used += (size + 15) & ~15;
  return at;
}

/** Keeps an error until C has returned. An exception that passed through C would leave a step half done. */
export function fail(error: unknown): void {
  failure ??= { error };
}

/** Runs `body`, which calls C. Then frees its scratch, and throws the first failure. */
export function call<T>(body: () => T): T {
  const outerUsed = used;
  const outerBlocks = blocks.length;
  const outerFailure = failure;
  failure = undefined;
  try {
    const result = body();
    throwFailure();
    return result;
  } finally {
    while (blocks.length > outerBlocks) c.free(blocks.pop()!);
    used = outerUsed;
    failure = outerFailure;
  }
}

function throwFailure(): void {
  if (failure) throw failure.error;
}

/** Throws unless C returned P2_OK. Only a call without a world has no sentence of its own. */
export function check(status: number | void): void {
  if (!status) return;
  throwFailure();
  throw new P2Error(statuses.name(status), stringAt(c.p2_status_name(status)));
}

/** Makes a call that returns only a status. */
export function command(body: () => number): void {
  check(call(body));
}

/** Makes a call that fills one value. */
export function get<T>(reader: Reader<T>, body: (at: number, size: number) => number | void): T {
  return call(() => {
    const at = scratch(reader.size);
    check(body(at, reader.size));
    throwFailure();
    return reader.read(at);
  });
}

export function readArray<T>(reader: Reader<T>, at: number, count: number): T[] {
  const values: T[] = [];
  for (let i = 0; i < count; i++) values.push(reader.read(at + i * reader.size));
  return values;
}

/** Fills an array, and sets `count` to the number of all there are. */
type Lister = (at: number, capacity: number, count: number) => number;

/** Makes a call that lists, twice if `guess` was too few, and leaves the list in scratch. */
export function listInScratch(size: number, guess: number, body: Lister): { at: number; count: number } {
  const countAt = scratch(i32.size);
  const at = scratch(size * guess);
  check(body(at, guess, countAt));
  const count = i32.read(countAt);
  return count > guess ? listInScratch(size, count, body) : { at, count };
}

export function list<T>(reader: Reader<T>, body: Lister): T[] {
  return call(() => {
    const { at, count } = listInScratch(reader.size, 64, body);
    return readArray(reader, at, count);
  });
}

/** Copies a value to scratch. */
export function put<T>(writer: Writer<T>, value: T): number {
  const at = scratch(writer.size);
  writer.write(at, value);
  return at;
}

/** Copies an array to scratch. */
export function putArray<T>(writer: Writer<T>, values: ArrayLike<T>): number {
  if (typeof values.length !== "number") throw new TypeError("expected an array");
  const at = scratch(writer.size * values.length);
  for (let i = 0; i < values.length; i++) writer.write(at + i * writer.size, values[i]);
  return at;
}

/** Copies bytes to scratch. */
export function putBytes(bytes: Uint8Array): number {
  const at = scratch(bytes.length);
  bytesAt(at, bytes.length).set(bytes);
  return at;
}

/** Has C fill a def in scratch, with the defaults or with an object's settings, and writes `fields` over it. */
export function putDef<T>(writer: Writer<T>, fields: T, fill: (at: number, size: number) => number): number {
  const at = scratch(writer.size);
  check(fill(at, writer.size));
  writer.write(at, fields);
  return at;
}
