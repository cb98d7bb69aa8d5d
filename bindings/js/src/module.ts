// The one instance of the WebAssembly module, and its memory.
import type { Functions } from "./abi.js";

type Callback = "error" | "filter" | "accept" | "mix" | "pre_solve" | "draw_piece" | "draw_line" | "draw_point";

/** @internal */
export interface Exports extends Functions, Record<`address_of_${Callback}`, () => number> {
  memory: WebAssembly.Memory;
  _initialize(): void;
  malloc(size: number): number;
  free(at: number): void;
}

/** @internal The C library. */
export let c = new Proxy({} as Exports, {
  get() {
    throw new Error("libp2d is not loaded: await init() first");
  },
});

let bytes = new Uint8Array(0);
let view: DataView;

/** @internal */
export function attach(exports: Exports): void {
  c = { ...exports };
  c._initialize();
}

/** The module's memory. Ask again after each call: growing it empties every earlier view. */
export function memory(): DataView {
  if (bytes.length === 0) {
    bytes = new Uint8Array(c.memory.buffer);
    view = new DataView(c.memory.buffer);
  }
  return view;
}

/** A view of `size` bytes, good until the next call. */
export function bytesAt(at: number, size: number): Uint8Array {
  return new Uint8Array(memory().buffer, at, size);
}

export function stringAt(at: number): string {
  memory();
  return new TextDecoder().decode(bytes.subarray(at, bytes.indexOf(0, at)));
}
