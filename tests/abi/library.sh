#!/usr/bin/env bash
# library.sh check|renew LIBRARY, from the project's root. LIBRARY is an x86-64 libp2d.so with debug information.
set -euo pipefail
here=tests/abi library=$2
max_exports=200 max_bytes=1000000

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

# Cuts each struct back to its size in the baseline, since it may grow at its end. abidiff's own suppression for
# that would hide every other change to the struct too.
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
        /<.data-member>/ { appended = 0 }' $here/baseline.abi "$1"
}

scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
describe >"$scratch/present.abi"

declared_in() { sed -n 's/^P2_API [^(]*[ *]\(p2_[a-z0-9_]*\)(.*/\1/p' "$@" | grep -v ^p2_level_ | sort; }
declared=$(declared_in include/p2d/*.h)
exported=$(nm -D --defined-only --without-symbol-versions "$library" | awk '$2 != "A" { print $3 }' | sort)
described=$(sed -n "s/.*<function-decl .* elf-symbol-id='\([a-z0-9_]*\).*/\1/p" "$scratch/present.abi" | sort -u)
diff <(echo "$declared") <(echo "$exported") || fail "does not export exactly what the headers declare"
diff <(echo "$declared") <(echo "$described") || fail "lacks debug information, so abidiff would compare only names"

# A program that calls a later function must ask for a later symbol version, which a 1.0 library lacks.
first_version=$(nm -D --defined-only "$library" | sed -n 's/.* \(p2_[a-z0-9_]*\)@@P2D_1$/\1/p' | sort)
diff <(declared_in $here/frozen/p2d/*.h) <(echo "$first_version") || fail "has other than 1.0's functions in P2D_1"

if [[ $1 == renew ]]; then
    cp "$scratch/present.abi" $here/baseline.abi
    rm -rf $here/frozen
    cp -r include $here/frozen
fi

without_growth "$scratch/present.abi" >"$scratch/trimmed.abi"
abidiff --no-added-syms $here/baseline.abi "$scratch/trimmed.abi" || fail "breaks the ABI: see docs/compatibility.md"

count=$(wc -l <<<"$exported")
((count <= max_exports)) || fail "has $count exports, over $max_exports"

strip -o "$scratch/stripped" "$library"
bytes=$(wc -c <"$scratch/stripped")
((bytes <= max_bytes)) || fail "is $bytes bytes stripped, over $max_bytes"

# A debugger or crash reporter needs an unwind entry for each function to walk through the library.
unwound=$(objdump --dwarf=frames "$scratch/stripped" | grep -c ' FDE ' || true)
((unwound >= count)) || fail "has unwind tables for only $unwound functions"

[[ $(dynamic_entries SONAME) == libp2d.so.1 ]] || fail "has the wrong SONAME"
if dynamic_entries NEEDED | grep -vE '^lib(c|m|pthread)\.so'; then fail "needs more than libc, libm and threads"; fi

echo "$library matches the baseline: $count exports, $bytes bytes stripped"
