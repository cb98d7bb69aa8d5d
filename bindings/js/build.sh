#!/bin/sh
# Builds the npm package's contents into dist/. Needs Node.js and the Debian packages in packages.txt.
set -eu
cd "$(dirname "$0")"

# `npm pack` runs this, and scripts read the tarball's name from its output.
exec >&2

explain() {
    echo "libp2d: cannot build the WebAssembly module. It needs the tools in bindings/js/packages.txt."
    echo "On Debian or Ubuntu, './run wasm' in the root of the source installs them."
}
trap '[ $? -eq 0 ] || explain' EXIT

for tool in "${WASM_CC:-clang}" cmake ninja wasm-opt; do
    command -v "$tool" >/dev/null || { echo "libp2d: $tool is not installed." && exit 1; }
done

# npm writes this file last, so it is older than the lock file only when that has changed.
# The flags undo what an outer `npm pack --dry-run` or NODE_ENV=production would hand down.
[ -n "$(find node_modules/.package-lock.json -newer package-lock.json 2>/dev/null)" ] ||
    npm ci --include=dev --no-dry-run

mkdir -p build/wasm
node tools/generate.js "${WASM_CC:-clang}" ../../include src/abi.ts build/wasm/exports.txt
cmake -S wasm -B build/wasm -G Ninja --toolchain "$PWD/wasm/toolchain.cmake" --log-level=WARNING \
    -DCMAKE_C_COMPILER="${WASM_CC:-clang}" -DCMAKE_BUILD_TYPE=Release
cmake --build build/wasm --target module_opt

rm -rf dist
node_modules/.bin/tsc
cp build/wasm/module.opt.wasm dist/p2d.wasm
printf 'export const base64 = "%s";\n' "$(base64 <dist/p2d.wasm | tr -d '\n')" >dist/embedded.js
cp ../../LICENSE .
echo "bindings/js/dist/p2d.wasm: $(wc -c <dist/p2d.wasm) bytes"
