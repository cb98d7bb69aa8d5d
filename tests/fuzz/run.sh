#!/bin/sh
# Fuzzes each target for SECONDS, under AddressSanitizer, UndefinedBehaviorSanitizer and the library's own
# checks. Needs Clang and its runtime. The corpus grows from run to run in build/fuzz/corpus.
# The search is random unless P2D_FUZZ_SEED is set.
#
# A failing input is written to build/fuzz/TARGET-crash-*. Pass it to build/fuzz/bin/fuzz_TARGET to see the
# failure again, and once it is fixed copy it to tests/fuzz/regressions/, where ctest replays it.
set -eu
seconds=${1:?usage: tests/fuzz/run.sh SECONDS [api|clip|geometry|level|load]...}
shift
[ $# -gt 0 ] || set -- api clip geometry level load
cd "$(dirname "$0")/../.."
build=build/fuzz

cmake -B $build -G Ninja -DCMAKE_C_COMPILER=clang -DCMAKE_BUILD_TYPE=None -DP2D_VALIDATE=ON -DP2D_LIBFUZZER=ON \
    -DP2D_BUILD_LEVEL=ON -DP2D_BUILD_TESTS=ON -DP2D_BUILD_EXAMPLES=OFF -DP2D_BUILD_BENCH=OFF \
    -DCMAKE_C_FLAGS="-O1 -gline-tables-only -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all -fno-sanitize-coverage=trace-cmp"
cmake --build $build --target tests_fuzz

for target in "$@"; do
    mkdir -p "$build/corpus/$target"
    length=2048
    if [ "$target" = level ]; then
        length=8192
        cp tests/level_files/maps/*.tm? tests/level_files/maps/*.ldtk "$build/corpus/level"
    fi
    "$build/bin/fuzz_$target" "$build/corpus/$target" -max_total_time="$seconds" -max_len=$length -len_control=0 \
        -seed="${P2D_FUZZ_SEED:-0}" -reload=0 -timeout=120 -artifact_prefix="$build/$target-"
done
