#!/usr/bin/env bash
# The visualizer opens a level. Usage: test_level_file.sh VISUALIZER
set -euo pipefail
visualizer=$1
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
trap 'echo "failed at line $LINENO: $BASH_COMMAND" >&2' ERR
cd "$folder"

cat >Drop.TMX <<'END'
<map orientation="orthogonal" width="4" height="4" tilewidth="16" tileheight="16">
 <objectgroup name="Things">
  <object x="0" y="48" width="64" height="16"/>
  <object x="16" y="0" width="16" height="16"><properties><property name="bodyType" value="dynamic"/></properties></object>
 </objectgroup>
</map>
END

# The floor's top is 3 m down, so the crate's centre comes to rest at -2.5.
"$visualizer" --open Drop.TMX --steps 120 --trace drop.csv
tail -n 1 drop.csv | awk -F, '{ exit ($5 + 2.5) ^ 2 > 1e-4 }'

sed 's/orthogonal/isometric/' Drop.TMX >slanted.tmx
if "$visualizer" --open slanted.tmx --steps 1 2>error.txt; then false; fi
grep -q 'slanted.tmx.*isometric' error.txt
