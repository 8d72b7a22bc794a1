#!/usr/bin/env bash
# Clicks and drags in the Bevy playground, and checks its log. Run it under xvfb-run, in a folder for screenshots,
# with the playground's command as arguments.
set -euo pipefail
export WGPU_BACKEND=vulkan NO_COLOR=1 XDG_RUNTIME_DIR="$PWD"
rm -f ./*.png
"$@" > log.txt 2>&1 &
app=$!
trap 'kill $app 2> /dev/null' EXIT

# A software renderer draws a few frames a second, so every step waits for its effect.
await() {
    for _ in $(seq 400); do
        "$@" && return
        kill -0 $app || break
        sleep 0.25
    done
    cat log.txt
    echo "this never held: $*" >&2
    exit 1
}
logged() { await grep -Eq "$1" log.txt; }
screenshot() {
    xdotool windowfocus "$window" sleep 0.3 key s
    await test -s playground.png
    mv playground.png "$1.png"
}
point() { xdotool mousemove --window "$window" "$1" "$2" sleep 0.4; }
# A click counts only on what was hovered a frame earlier, so the key is pressed in between.
click_with() {
    point "$3" "$4"
    local count
    count=$(grep -c "holding the $2" log.txt || true)
    xdotool windowfocus "$window" key "$1"
    await holds "$2" "$count"
    xdotool click 1
}
holds() { [ "$(grep -c "holding the $1" log.txt)" -gt "$2" ]; }
drag() {
    point "$1" "$2"
    xdotool mousedown 1 sleep 0.4
    point "$3" "$4"
    xdotool mouseup 1
}

for name in watermelon mug geode; do logged "placed \"$name\""; done
logged 'cut "wall" into [0-9]{2} pieces'
window=$(xdotool search --name '^meshblade playground$')
point 640 400
screenshot table
xdotool click 1
logged 'picked "watermelon" at \[-?0\.0[0-9], 1\.[0-9]+, 1\.[0-9]+\]'
screenshot click
drag 690 240 600 590
logged 'cut "watermelon" into 2 pieces, 2 closed'
screenshot cut
drag 220 262 420 212
logged 'cut "dancer" into [2-9] pieces, [2-9] closed'
screenshot dancer
click_with 2 Gun 880 300
logged 'cut "wall" into 1 pieces, 1 closed'
click_with 3 Hammer 1000 200
logged 'shards came loose'
click_with 3 Hammer 930 470
logged 'cut "geode" into [0-9]+ pieces'
screenshot hammer
xdotool key space sleep 6
screenshot toss
! grep -E 'cut "mug"|ERROR|panicked' log.txt
