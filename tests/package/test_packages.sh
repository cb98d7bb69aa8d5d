#!/usr/bin/env bash
# Unpacks each of CPack's packages outside the checkout, builds the games against it, and runs them and the visualizer.
# Usage: test_packages.sh FOLDER
set -euo pipefail
packages=$(realpath "$1")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'echo "failed at line $LINENO: $BASH_COMMAND" >&2' ERR
cp -r "$(dirname "$0")/consumer" "$work"
cd "$work"

# try NAME PREFIX
try() {
    cmake -S consumer -B "$1" -DWAY=installed -DLANGUAGE=C -DCMAKE_PREFIX_PATH="$2" >/dev/null
    cmake --build "$1" >/dev/null
    "$1/game_C" >"$1.hash"
    "$1/level_game" consumer/level.tmx

    local module flags
    module=$(find "$2" -name p2d-level.pc)
    read -ra flags < <(PKG_CONFIG_PATH=$(dirname "$module") pkg-config --cflags --libs p2d-level)
    cc consumer/level_game.c "${flags[@]}" -Wl,-rpath,"${module%/pkgconfig/*}" -o "$1/by_hand"
    "$1/by_hand" consumer/level.tmx

    "$2/bin/p2d_visualizer" --open consumer/level.tmx --steps 60 --screenshot "$1.png"
    grep -qa PNG "$1.png"
}

mkdir archive
tar -xzf "$packages"/libp2d-*.tar.gz -C archive --strip-components=1
try with_archive "$work/archive"

dpkg-deb --extract "$packages"/libp2d_*.deb root
try with_deb "$work/root/usr"
for needed in libexpat libcjson libsdl2; do
    dpkg-deb --field "$packages"/libp2d_*.deb Depends | grep -q $needed
done

cmp with_archive.hash with_deb.hash
echo "Both packages work."
