/** Bytes as they come from `fetch`, a file or a socket: a buffer, or any view of one. */
export type Bytes = ArrayBufferLike | ArrayBufferView;

/** @internal The same memory, as bytes. */
export function viewBytes(bytes: Bytes): Uint8Array {
  if (ArrayBuffer.isView(bytes)) return new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  // Not `instanceof`, which would refuse a buffer from an iframe or a test runner's sandbox.
  const kind = Object.prototype.toString.call(bytes).slice("[object ".length, -1);
  if (kind === "ArrayBuffer" || kind === "SharedArrayBuffer") return new Uint8Array(bytes);
  throw new TypeError(`expected an ArrayBuffer or a view of one, not ${kind}`);
}
