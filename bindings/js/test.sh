#!/bin/sh
# Builds the package, installs it in an empty folder, and tests it there: in Node.js and in Chromium.
set -eu
cd "$(dirname "$0")"
here=$PWD

elsewhere=$(mktemp -d)
trap 'rm -rf "$elsewhere"' EXIT

# As in a fresh clone, packing has to build all that it packs.
rm -rf dist src/abi.ts LICENSE
tarball=$elsewhere/$(npm pack --silent --pack-destination "$elsewhere")
node_modules/.bin/prettier --check --log-level warn .

cmake --build build/wasm --target p2d_determinism_opt
# Every build gives the same bits, and this one compiles fastest.
cmake -S test/native -B build/native -G Ninja --log-level=WARNING -DCMAKE_BUILD_TYPE=Debug
cmake --build build/native

cp test/*.ts test/tsconfig.json "$elsewhere"
cp -R bench "$elsewhere"

cd "$elsewhere"
echo '{ "private": true, "type": "module" }' >package.json
npm install --offline --silent "$tarball"
for tool in @dimforge @types planck playwright-core sirv; do ln -s "$here/node_modules/$tool" node_modules/; done

"$here/node_modules/.bin/tsc"
P2D_SOURCE=$here P2D_TARBALL=$tarball node --test --test-reporter=spec out/*.test.js
node bench/main.js --check
