// The entry under the "development" condition. A dev server such as Vite's moves a package's scripts to a cache and
// leaves its other files behind, so here the module travels inside a script. Production builds use index.ts.
import { base64 } from "./embedded.js";
import { loadOnce, type Source } from "./init.js";

export * from "./index.js";

function decode(): Uint8Array {
  const text = atob(base64);
  return new Uint8Array(text.length).map((_, i) => text.charCodeAt(i));
}

export function init(source?: Source): Promise<void> {
  return loadOnce(() => source ?? decode());
}
