#!/usr/bin/env bash
# Remakes showreel.gif from the visualizer's screenshots. Needs ffmpeg, and a few minutes.
# usage: showreel.sh [VISUALIZER]    Without one, it builds that of `./run demo`.
set -euo pipefail
here=$(dirname "${BASH_SOURCE[0]}")
visualizer=${1:-$here/../../build-demo/bin/p2d_visualizer}
(($#)) || "$here/../../run" demo --list >/dev/null
frames=160 rate=20
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
inputs=() filters=''

# panel SCENE FIRST_STEP SIZE FILTER CAPTION, where ffmpeg's FILTER crops or scales a screenshot to fit its place.
panel() {
    local frame
    for ((frame = 0; frame < frames; frame++)); do
        "$visualizer" --scene "$1" --steps $(($2 + frame * 60 / rate)) --size "$3" --bare --hide sleep \
            --screenshot "$scratch/$1-$frame.png" >/dev/null
    done
    filters+="[$((${#inputs[@]} / 4))]$4,drawtext=text='$5':font=Roboto:fontsize=14:fontcolor=0xF2E8CF:"
    filters+="x=10:y=6:box=1:boxcolor=0x0F141C:boxborderw=3,pad=iw+2:ih+2:1:1:0x3D4A5C[$1];"
    inputs+=(-framerate "$rate" -i "$scratch/$1-%d.png")
}

panel builder 30 600x400 crop=400:200:100:120 'Trusses under load'
panel slicing 0 500x300 crop=500:250:0:25,scale=400:200 'Slicing, craters and glass'
panel tank 255 400x240 crop=266:180:67:25 'Tracks'
panel wrecker 0 266x180 null 'Chains and stacks'
panel planets 0 266x180 null 'Orbits and oceans'

ffmpeg -loglevel error -y "${inputs[@]}" -filter_complex "$filters
    [builder][slicing]hstack[top]; [tank][wrecker][planets]hstack=3[bottom]; [top][bottom]vstack,split[all][copy];
    [copy]palettegen=max_colors=40[palette]; [all][palette]paletteuse=dither=none" "$here/showreel.gif"
