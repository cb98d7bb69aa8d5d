#!/usr/bin/env bash
# library.sh check|freeze FOLDER, from the project's root.
# FOLDER holds libp2d.so and libp2d-level.so for x86-64, with debug information.
set -euo pipefail
shopt -s nullglob
here=tests/abi folder=$2
max_exports=200 max_bytes=1000000
version=1.$(sed -n 's/^#define P2_VERSION_MINOR \([0-9]*\).*/\1/p' include/p2d/base.h)

scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

fail() {
    echo "$library: $*" >&2
    exit 1
}

dynamic_entries() { objdump -p "$library" | awk -v tag="$1" '$1 == tag { print $2 }'; }

describe() {
    abidw --headers-dir include/p2d --drop-private-types --suppressions $here/opaque.abignore \
        --exported-interfaces-only --drop-undefined-syms \
        --no-corpus-path --no-comp-dir-path --no-show-locs --no-elf-needed --short-locs --type-id-style hash "$library"
}

# without_growth BASELINE PRESENT cuts each struct back to its size in the baseline, since it may grow at its end.
# abidiff's own suppression for that would hide every other change to the struct too.
without_growth() {
    awk -F "'" -v OFS="'" '
        /<class-decl name=[^ ]* size-in-bits/ {
            if (NR == FNR) size[$2] = $4
            limit = $2 in size ? size[$2] : $4
            if ($4 + 0 > limit + 0) $4 = limit
        }
        NR == FNR { next }
        /<data-member / { appended = $4 + 0 >= limit + 0 }
        !appended
        /<.data-member>/ { appended = 0 }' "$1" "$2"
}

declared_in() { sed -n 's/^P2_API [^(]*[ *]\(p2_[a-z0-9_]*\)(.*/\1/p' "$1"/p2d/*.h | sort; }

# check_exports NAME DECLARED holds $library to its headers, and to each release's NAME.abi.
check_exports() {
    local present=$scratch/$1.abi baseline
    describe >"$present"
    nm -D --defined-only --without-symbol-versions "$library" | awk '$2 != "A" { print $3 }' | sort |
        diff <(echo "$2") - || fail "does not export exactly what the headers declare"
    sed -n "s/.*<function-decl .* elf-symbol-id='\([a-z0-9_]*\).*/\1/p" "$present" | sort -u |
        diff <(echo "$2") - || fail "lacks debug information, so abidiff would compare only names"
    while read -r baseline; do
        without_growth "$baseline" "$present" >"$scratch/trimmed.abi"
        abidiff --no-added-syms "$baseline" "$scratch/trimmed.abi" || fail "breaks $baseline: see docs/compatibility.md"
    done < <(find $here -name "$1.abi")
    [[ $(dynamic_entries SONAME) == "${library##*/}.1" ]] || fail "has the wrong SONAME"
}

# A program that calls a later function must ask for a later symbol version, which an earlier library lacks.
check_symbol_versions() {
    local list release
    for list in cmake/exports/*.txt; do
        release=$(basename "$list" .txt)
        nm -D --defined-only "$folder"/libp2d{,-level}.so | sed -n "s/.* \(p2_[a-z0-9_]*\)@@P2D_${release%.0}$/\1/p" |
            sort | diff <(sort "$list") - || fail "has other functions in version $release than $list lists"
    done
}

freeze() {
    [[ ! -e $here/$version ]] || fail "$version is frozen already: raise P2_VERSION_MINOR"
    mkdir "$here/$version"
    cp "$scratch"/{baseline,level}.abi "$here/$version"
    cp -r include "$here/$version/frozen"
    declared_in include | comm -23 - <(sort cmake/exports/*.txt) >"$scratch/added"
    cp "$scratch/added" "cmake/exports/$version.txt"
}

library=$folder/libp2d-level.so
check_exports level "$(declared_in include | grep ^p2_level_)"
library=$folder/libp2d.so
declared=$(declared_in include | grep -v ^p2_level_)
check_exports baseline "$declared"
if [[ $1 == freeze ]]; then freeze; fi
check_symbol_versions

count=$(wc -l <<<"$declared")
((count <= max_exports)) || fail "has $count exports, over $max_exports"

strip -o "$scratch/stripped" "$library"
bytes=$(wc -c <"$scratch/stripped")
((bytes <= max_bytes)) || fail "is $bytes bytes stripped, over $max_bytes"

# A debugger or crash reporter needs an unwind entry for each function to walk through the library.
unwound=$(objdump --dwarf=frames "$scratch/stripped" | grep -c ' FDE ' || true)
((unwound >= count)) || fail "has unwind tables for only $unwound functions"

if dynamic_entries NEEDED | grep -vE '^lib(c|m|pthread)\.so'; then fail "needs more than libc, libm and threads"; fi

echo "$library matches the baselines: $count exports, $bytes bytes stripped"
