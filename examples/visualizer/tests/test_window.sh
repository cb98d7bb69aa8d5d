#!/usr/bin/env bash
# Drives a real window on a private X server. Each action waits for its effect, so a slow machine only takes
# longer. Usage: test_window.sh VISUALIZER
set -euo pipefail
visualizer=$1
if ! command -v Xvfb >/dev/null || ! command -v xdotool >/dev/null || ! command -v setxkbmap >/dev/null; then
    echo "skipped: this needs Xvfb, xdotool and setxkbmap"
    exit 77
fi

folder=$(mktemp -d)
server='' program='' window=''
clean_up() {
    local process
    for process in $program $server; do
        if kill "$process" 2>/dev/null; then wait "$process" || true; fi
    done
    rm -rf "$folder"
}
trap clean_up EXIT
trap 'echo "failed at line $LINENO: $BASH_COMMAND" >&2' ERR
cd "$folder"

eventually() {
    local deadline=$((SECONDS + 120))
    until "$@"; do
        if ((SECONDS > deadline)) || ! kill -0 "${program:-$server}" 2>/dev/null; then
            echo "line ${BASH_LINENO[-2]}: never true: $*" >&2
            [[ -z $window ]] || xdotool getwindowname "$window" >&2
            tail -n 5 ./*.log >&2
            exit 1
        fi
        sleep 0.05
    done
}

find_window() { window=$(xdotool search --onlyvisible --name '^libp2d: '); }
title_matches() { [[ $(xdotool getwindowname "$window") =~ ^libp2d:\ $1$ ]]; }
titled() { eventually title_matches "$1"; }
told() { eventually grep -qF "$1" visualizer.log; }
click() { xdotool mousemove "$1" "$2" click 1; }

# Whether a whole row for the body meets a condition on x, y and vx.
row_exists() {
    awk -F, -v body="$1" "NF == 11 && \$3 == body { x = \$4; y = \$5; vx = \$7; if ($2) found = 1 } END { exit !found }" \
        trace.csv
}
traced() { eventually row_exists "$@"; }

# Whether the last rows of pinball's flippers, bodies 3 and 4, are both at the top of the stroke.
flippers_are_up() {
    awk -F, 'NF == 11 { up[$3] = $4 * $4 < 0.01 && $4 * $6 < -0.028 } END { exit !(up[3] && up[4]) }' trace.csv
}

start() {
    rm -f trace.csv
    # Graphics drivers keep memory until the process ends.
    ASAN_OPTIONS=${ASAN_OPTIONS-}:detect_leaks=0 "$visualizer" --scene "$1" --paused --trace trace.csv >visualizer.log 2>&1 &
    program=$!
    eventually find_window
    xdotool windowfocus --sync "$window"
    titled "$1, paused at step 0"
}

quit() {
    xdotool key Escape
    wait "$program"
    program='' window=''
}

# -r turns off key repeat, which a stall between press and release would set off.
Xvfb -displayfd 3 -screen 0 1280x800x24 -nolisten tcp -noreset -r 3>display.txt >server.log 2>&1 &
server=$!
eventually test -s display.txt
DISPLAY=:$(<display.txt)
export DISPLAY SDL_VIDEODRIVER=x11
start sandbox

# Stepping and scrubbing: the world that is saved is the one that two steps make.
for step in 1 2 3; do
    xdotool key period
    titled "sandbox, paused at step $step"
done
click 470 718
titled 'sandbox, paused at step 0'
for step in 1 2 3; do
    xdotool key Right
    titled "sandbox, paused at step $step"
done
xdotool key Left F5
told 'Saved p2d-world.p2w'
[[ $("$visualizer" --open p2d-world.p2w --steps 0) == "$("$visualizer" --steps 2)" ]]

# Spawn a box in the air on the left, let go of it, pick it again, and drag it up and to the right.
xdotool mousemove 350 220 key b period
titled 'sandbox, paused at step 3, body 15'
traced 15 'x < -3 && y > 5'
click 350 300
titled 'sandbox, paused at step 3'
xdotool mousemove 350 220 mousedown 1
titled 'sandbox, paused at step 3, body 15'
xdotool mousemove 700 90 key space
traced 15 'x > 1 && y > 7'
xdotool mouseup 1 key space
titled 'sandbox, paused at step [0-9]+, body 15'

# Shoot to the right.
xdotool key r mousemove 350 220 mousedown 3 mousemove 550 220 mouseup 3 key period
titled 'sandbox, paused at step 1'
traced 15 'x < -3 && vx > 10'

# Where a body is spawned shows where the camera is: after a pan, after zooming out, and after a fit.
xdotool mousemove 350 300 mousedown 2 mousemove 950 300 mouseup 2 mousemove 350 220 key c period
traced 16 'x < -10 && x > -16'
xdotool mousemove 950 600 click --repeat 8 5 mousemove 350 220 key v period
traced 17 'x < -30'
xdotool key f mousemove 597 220 key n period
traced 18 'x * x < 0.1'

# A preset by key, a setting by the panel, and the file that the panel writes.
xdotool key p
told 'Preset: moon'
click 1235 341
click 1045 415
told 'Saved p2d-settings.ini'
grep -qx 'gravity_y = -1.62' p2d-settings.ini
grep -qx 'integrator = Verlet' p2d-settings.ini

# Draw a member between the two upper left dots of the bridge's grid: the saved world has one more pin at each end.
click 130 141
titled 'builder, paused at step 0'
told 'Ended the trace in trace.csv'
mv p2d-world.p2w sandbox.p2w
xdotool mousemove 393 297 mousedown 1 mousemove 444 297 mouseup 1 key period F5
eventually test -s p2d-world.p2w
xdotool key period
titled 'builder, paused at step 2'
[[ $("$visualizer" --open p2d-world.p2w --steps 0) == 'step 1, 30 bodies,'* ]]
mv sandbox.p2w p2d-world.p2w

# Search for a scene. F2 shows when the field is ready. Then a drag slices the three boxes, and a click frees the top
# of the crag.
xdotool key ctrl+f F2
told 'Saved p2d-settings-2.ini'
xdotool key s l i c i Return
titled 'slicing, paused at step 0'
mv p2d-world.p2w sandbox.p2w
xdotool mousemove 731 380 mousedown 1 mousemove 731 530 mouseup 1 mousemove 346 379 click 1 key period F5
eventually test -s p2d-world.p2w
xdotool key period
titled 'slicing, paused at step 2.*'
[[ $("$visualizer" --open p2d-world.p2w --steps 0) == 'step 1, 13 bodies,'* ]]
mv sandbox.p2w p2d-world.p2w

# Pick a scene from the list and by key, take a picture, and open the saved world.
click 50 122
titled 'pyramid, paused at step 0'
xdotool key Down F12
titled 'dominoes, paused at step 0'
told 'Saved p2d-picture.png'
test -s p2d-picture.png
xdotool key F9
titled 'p2d-world.p2w, paused at step 2'

# A damaged file is reported, and the world stays.
echo damaged >p2d-world.p2w
xdotool key period F9
told 'cannot open p2d-world.p2w'
titled 'p2d-world.p2w, paused at step 3'
quit

# S breaks again.
start pool
xdotool key s period
titled 'pool, paused at step 1'
traced 2 'x < -0.4 && x > -0.5 && y * y > 1e-6 && y * y < 0.3 && vx > 9'
quit

# on_layout LAYOUT A D R: with the X codes of those keys, both flippers can be up at once, and the scene resets.
on_layout() {
    setxkbmap "$1"
    start pinball
    xdotool keydown "$2" keydown "$3" key space
    eventually flippers_are_up
    xdotool keyup "$2" keyup "$3" key space "$4"
    titled 'pinball, paused at step 0'
    quit
}
on_layout us 38 40 27
on_layout ru 38 40 27
on_layout fr 24 40 27
on_layout 'us(dvorak)' 38 43 32
