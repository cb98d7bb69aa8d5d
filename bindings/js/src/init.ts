import { type Bytes, viewBytes } from "./bytes.js";
import { callbackImports } from "./callbacks.js";
import { u64 } from "./codec.js";
import { attach, c, type Exports, stringAt } from "./module.js";

/** The module's address, its bytes, or the compiled module. */
export type Source = URL | string | Bytes | WebAssembly.Module;

const WASI_NOT_SUPPORTED = 58;
const unsupported = () => WASI_NOT_SUPPORTED;

// The clock times the statistics. Only the default error callback uses a file, and every world here has its own.
const wasi = {
  clock_time_get(_clock: number, _precision: bigint, at: number) {
    u64.write(at, BigInt(Math.round(performance.now() * 1e6)));
    return 0;
  },
  fd_close: unsupported,
  fd_seek: unsupported,
  fd_write: unsupported,
};

async function download(address: URL | string): Promise<Bytes> {
  if (String(address).startsWith("file:") && globalThis.process) {
    // Unlike an import, this is invisible to bundlers that target the browser.
    return process.getBuiltinModule("node:fs/promises").readFile(new URL(address));
  }
  const response = await fetch(address);
  const refusal = (why: string) => new Error(`cannot load ${address}: ${why}. Pass init() the URL of libp2d/p2d.wasm`);
  if (!response.ok) throw refusal(`HTTP ${response.status}`);
  const bytes = new Uint8Array(await response.arrayBuffer());
  // The server of a single-page app answers for a missing file with its page, and a status of 200.
  if (String.fromCharCode(...bytes.subarray(0, 4)) !== "\0asm") throw refusal("it is not WebAssembly");
  return bytes;
}

async function compile(source: Source): Promise<WebAssembly.Module> {
  if (source instanceof WebAssembly.Module) return source;
  const bytes = typeof source === "string" || source instanceof URL ? await download(source) : source;
  // A copy, since not every engine compiles from shared memory.
  return WebAssembly.compile(viewBytes(bytes as Bytes).slice());
}

async function load(source: Source): Promise<void> {
  const module = await compile(source);
  const instance = await WebAssembly.instantiate(module, { callbacks: callbackImports, wasi_snapshot_preview1: wasi });
  attach(instance.exports as unknown as Exports);
}

let loading: Promise<void> | undefined;

/** @internal */
export function loadOnce(findSource: () => Source): Promise<void> {
  loading ??= load(findSource()).catch((error) => {
    loading = undefined;
    throw error;
  });
  return loading;
}

/** Loads the WebAssembly module, by default from beside this file. Once that has worked, it does nothing. */
export function init(source?: Source): Promise<void> {
  return loadOnce(() => source ?? new URL("./p2d.wasm", import.meta.url));
}

/** The library's version, such as "1.0.0". */
export function version(): string {
  return stringAt(c.p2_version_string());
}
