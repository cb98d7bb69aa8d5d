#!/usr/bin/env bash
# The benchmark's options. Usage: test_command_line.sh P2D_BENCH
set -euo pipefail
bench=$1
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
trap 'echo "failed at line $LINENO: $BASH_COMMAND" >&2' ERR
cd "$folder"
export LC_ALL=C

# says WORDS ARGUMENTS...
says() {
    "$bench" "${@:2}" >out.txt 2>error.txt
    grep -qF -- "$1" out.txt
}

# refuses WORDS ARGUMENTS...
refuses() {
    local status=0
    "$bench" "${@:2}" >out.txt 2>error.txt || status=$?
    ((status == 2)) && grep -qF -- "$1" error.txt && return
    echo "expected \"$1\", but got status $status and: $(cat error.txt)" >&2
    return 1
}

says --broadphase=KIND --help
says "mm off the parabola" free_flight --accuracy --engines=p2d --threads=2 --simd=scalar --broadphase=quadtree
says "p2d ms in" small_game --engines p2d --phases

# Google Benchmark's options pass through, wherever they stand among ours.
says games/swarm/p2d swarm --benchmark_list_tests --engines=p2d net
(($(grep -c /p2d out.txt) == 2))
says manual_time_median --benchmark_repetitions=2 --verbose small_game --benchmark_out=out.json --engines=p2d
grep -qF games/small_game/p2d out.json

# JSON and CSV are all that is on stdout, with every engine of this build, and whatever else is asked for.
"$bench" three_bodies small_game --phases --verbose --benchmark_format=json >out.json 2>error.txt
jq -es 'length == 1 and any(.[0].benchmarks[]; (.name | startswith("games/small_game/p2d")) and .plausible == 1)' out.json
BENCHMARK_FORMAT=json "$bench" read_position --engines=p2d --benchmark_repetitions=2 >out.json 2>error.txt
jq -e '.benchmarks[] | select(.aggregate_name == "cv") | has("solve") and .solve == null' out.json
if grep NaN out.json; then false; fi # jq would take it.
"$bench" --accuracy free_flight --benchmark_format=json >out.json 2>error.txt
jq -e '.benchmarks[0] | (.name | startswith("accuracy/free_flight/p2d")) and .error < .limit and .within_limit == 1' out.json

# is_table ROWS: a heading, and that many rows with as many columns.
is_table() {
    awk -F, -v rows="$1" 'NR == 1 { columns = $1 == "name" ? NF : -1 } NF != columns { bad = 1 }
        END { exit bad || NR != rows + 1 }' out.txt
}
says '"within_limit"' --accuracy free_flight rolling --engines=p2d --benchmark_format=csv
is_table 2
# The first of these takes no step, and so has no phases.
says '"solve"' copy_500 station_step --engines=p2d --benchmark_format=csv
is_table 2

refuses nonsense --nonsense
refuses benchmark_nonsense --benchmark_nonsense=1
refuses 'a value that it does not take' --benchmark_format=xml
refuses threads --threads
refuses phases --phases=1
refuses 'not a thread count: 0' --threads=0
refuses 'not a thread count: 2x' --threads=2x
refuses 'no such choice: mmx' --simd=mmx
refuses 'lacks the instruction set: wasm' --simd=wasm
refuses 'no such choice: octree' --broadphase=octree
refuses 'no such engine: bullet' --engines=p2d,bullet
refuses 'no engine is named' --engines=
refuses 'too many engines' --engines=p2d,p2d,p2d,p2d
refuses 'no such name: free_flight' free_flight
refuses 'no such name: swarm' --accuracy swarm
