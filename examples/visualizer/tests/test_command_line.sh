#!/usr/bin/env bash
# The visualizer with no display. Usage: test_command_line.sh VISUALIZER
set -euo pipefail
visualizer=$1
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
trap 'echo "failed at line $LINENO: $BASH_COMMAND" >&2' ERR
cd "$folder"
unset DISPLAY WAYLAND_DISPLAY SDL_VIDEODRIVER

# says WORDS ARGUMENTS...
says() {
    "$visualizer" "${@:2}" >out.txt
    grep -qF -- "$1" out.txt
}

# refuses WORDS ARGUMENTS...
refuses() {
    local status=0
    "$visualizer" "${@:2}" >out.txt 2>error.txt || status=$?
    ((status == 1)) && grep -qF -- "$1" error.txt && return
    echo "expected \"$1\", but got status $status and: $(cat error.txt)" >&2
    return 1
}

outcome() { "$visualizer" "$@" | grep hash; }
is_png() { [[ $(head -c 4 "$1" | tail -c 3) == PNG ]]; }

says --screenshot --help
says sandbox --list
(($(wc -l <out.txt) >= 15))

says "/p2d-picture.png"
is_png p2d-picture.png
says "Saved car.png" --scene=Car --steps 3 --size 320x200 --show all --screenshot car.png
is_png car.png

# A saved world goes on as the scene would have.
straight=$(outcome --scene bridge --steps 90)
says "step 50," --scene bridge --steps 50 --save half.p2w
[[ $(outcome --open half.p2w --steps 40) == "$straight" ]]

# Settings reach the simulation, and a written file gives the same one. Threads and broad phase change nothing.
moon=$(outcome --scene bridge --steps 90 --preset moon --write-config moon.ini)
[[ $moon != "$straight" ]]
[[ $(outcome --scene bridge --steps 90 --config moon.ini) == "$moon" ]]
printf 'threads = 2\nbroadphase = quadtree\n' >hosting.ini
[[ $(outcome --scene bridge --steps 90 --config hosting.ini) == "$straight" ]]

# Body 2 is dropped from y = 9. Under Verlet it follows the parabola, and then it rests on the floor.
echo 'integrator = verlet' >verlet.ini
says "Saved fall.csv" --scene bounce --config verlet.ini --steps 120 --body 2,5 --trace fall.csv
[[ $(head -n 1 fall.csv) == step,time,body,x,y,angle,vx,vy,spin,penetration,awake ]]
(($(wc -l <fall.csv) == 1 + 2 * 120))
awk -F, '
    function near(a, b) { return (a - b) ^ 2 < 1e-6 }
    $1 == 60 && $3 == 2 && near($2, 1) && near($4, -8) && near($5, 9 - 4.9) && near($8, -9.8) && $10 == 0 { right++ }
    $1 == 120 && $3 == 2 && near($5 + $10, 0.6) && near($8, 0) { right++ }
    END { exit right != 2 }' fall.csv
says "Saved deep.csv" --scene manifolds --steps 1 --trace deep.csv
awk -F, 'NR > 1 && $10 > 0.1 { deep++ } END { exit deep != 8 || NR != 9 }' deep.csv

refuses 'unknown option "--scen"' --scen car
refuses 'unknown scene "cart"; use one of sandbox' --scene cart
refuses '--steps takes N' --steps --bare
refuses '--bare takes no value' --bare=1
refuses '--steps: "-1" is not a whole number' --steps -1
refuses '--size: "big" is not a size' --size big
refuses 'there is no body 15; the last is 14' --body 15
refuses 'not both' --scene car --open half.p2w
refuses 'cannot read none.ini' --config none.ini
refuses 'cannot write none/a.png' --size 64x64 --screenshot none/a.png
refuses 'cannot write none/a.csv' --trace none/a.csv
printf '\nsubsteps = many\n' >bad.ini
refuses 'bad.ini:2: substeps' --config bad.ini
head -c 200 half.p2w >cut.p2w
refuses 'cannot open cut.p2w: p2_world_load' --open cut.p2w
refuses 'cannot open car.png: p2_world_load' --open car.png
