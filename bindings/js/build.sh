#!/bin/sh
# Builds the npm package's contents into dist/. Needs Node.js and the Debian packages in packages.txt.
set -eu
cd "$(dirname "$0")"

# npm writes this file last, so it is older than the lock file only when that has changed.
[ -n "$(find node_modules/.package-lock.json -newer package-lock.json 2>/dev/null)" ] || npm ci

mkdir -p build/wasm
node tools/generate.js "${WASM_CC:-clang}" ../../include src/abi.ts build/wasm/exports.txt
cmake -S wasm -B build/wasm -G Ninja --toolchain "$PWD/wasm/toolchain.cmake" --log-level=WARNING \
    -DCMAKE_C_COMPILER="${WASM_CC:-clang}" -DCMAKE_BUILD_TYPE=Release
cmake --build build/wasm --target module_opt

rm -rf dist
node_modules/.bin/tsc
cp build/wasm/module.opt.wasm dist/p2d.wasm
cp ../../LICENSE .
echo "bindings/js/dist/p2d.wasm: $(wc -c <dist/p2d.wasm) bytes"
