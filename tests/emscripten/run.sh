#!/usr/bin/env bash
# Builds game/ with Emscripten in two ways, and runs it in Node.
set -euo pipefail
cd "$(dirname "$0")/../.."

# play NAME CMAKE_ARGUMENTS...
play() {
    local build=build-emscripten/$1
    emcmake cmake -S tests/emscripten/game -B "$build" -G Ninja --log-level=WARNING "${@:2}" >/dev/null
    cmake --build "$build" | tail -n 20
    # Debian's Emscripten takes Node's fetch() for a browser's.
    local node=(node --no-experimental-fetch)
    "${node[@]}" "$build/jobs.js"
    "${node[@]}" "$build/p2d_determinism.js" golden.txt simd
    "${node[@]}" "$build/p2d_stack.js"
}

play unoptimised -DCMAKE_BUILD_TYPE=Debug -DP2D_OPTIMIZE=OFF -DCMAKE_C_FLAGS="-Werror -msimd128 -msse2"
play threads -DCMAKE_C_FLAGS="-Werror -pthread" -DCMAKE_EXE_LINKER_FLAGS=-sPTHREAD_POOL_SIZE=4
