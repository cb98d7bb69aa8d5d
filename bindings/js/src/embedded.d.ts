/** `p2d.wasm`. `build.sh` writes this module. */
export const base64: string;
