#!/usr/bin/env bash
# The platformer's options, with no display. Usage, from tests/level_files/maps: test_command_line.sh PLATFORMER
set -euo pipefail
platformer=$1
export LC_ALL=C SDL_VIDEODRIVER=none

# gives STATUS WORDS ARGUMENTS...
gives() {
    local output status=0
    output=$("$platformer" "${@:3}" 2>&1) || status=$?
    ((status == $1)) && [[ $output == *"$2"* ]] && return
    echo "${*:3}: expected status $1 and \"$2\", but got $status and: $output" >&2
    return 1
}

gives 0 "Usage: platformer" --help
gives 0 "player: yes" --check
gives 0 "$("$platformer" --check shapes.tmj)" shapes.tmj --check
[[ $("$platformer" --check shapes.tmj) != "$("$platformer" --check)" ]]
gives 1 "cannot open a window"
gives 1 "cannot open a window" --demo

gives 1 nonsense --nonsense
gives 1 none.tmj --check none.tmj
gives 1 "not both" --demo --check
gives 1 "only one map" --check shapes.tmj shapes.tmj
