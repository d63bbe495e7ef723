#!/usr/bin/env bash
# Makes the figures and clips of the manual again, with the `moonbox` on the path.
set -euo pipefail
cd "$(dirname "$0")"
scratch=$(mktemp -d)

tick=0
for name in point circle box obb segment capsule polygon pixels edges bounds swept turning contact flip; do
  moonbox sim figures.lua --ticks $((++tick)) --screenshot $name.png --scale 2 >/dev/null
done

moonbox check runner --mod boulder --seeds 1 --out "$scratch" >/dev/null
moonbox sim --replay "$scratch/survivable-1.replay" --gif-from 3300 --ticks 3720 --gif runner.gif >/dev/null
moonbox check runner --mod ../../tests/packs/check/thorn.lua --seeds 1 --out "$scratch" >/dev/null
cp "$scratch/1-missed-hit.png" missed-hit.png

moonbox sim cavern --scene cave --ticks 150 --press right@1-100 --press jump@138-150 --screenshot cavern.png --scale 2 >/dev/null
moonbox sim swarm --set wave=5 --ticks 330 --press fire@2-330 --point 400,60@2-330 \
  --screenshot swarm.png --scale 2 >/dev/null
moonbox sim ember --scene cave --saved '{"sword": true, "lantern": true, "glow": 120}' --ticks 36 \
  --tilt move=0,-1@1-30 --press use@32-32 --screenshot ember.png --scale 2 >/dev/null
moonbox sim ember --scene village --ticks 135 --tilt move=1,-0.7@1-26 --tilt move=0,-1@27-30 --press use@32-32 \
  --screenshot village.png --scale 2 >/dev/null
moonbox new game "$scratch/stuck" --from cavern >/dev/null
sed -i 's/dx = 128/dx = 10/' "$scratch/stuck/levels/cave.lua"
moonbox check "$scratch/stuck" --scene cave --out "$scratch" >/dev/null
cp "$scratch/goal-1.png" unreached.png
rm -r "$scratch"

# The pictures on the shelf.
cover() {
  moonbox sim "$1" "${@:3}" --screenshot cover.png >/dev/null
  # shellcheck disable=SC2086
  convert cover.png $2 +repage -strip "../../assets/$1/cover.png"
  rm cover.png
}
cover breakout "" --ticks 420 --press left@150-170
cover cavern "" --scene cave --ticks 150 --press right@1-100 --press jump@138-150
cover ember "" --ticks 90
cover runner "-background #ecd3a0 -gravity southwest -extent 320x180+20+0" --ticks 256 --press jump@245-256
cover shooter "-crop 32x36+0+28 -scale 500% -background black -gravity center -extent 320x180" --ticks 290 --press fire@225-290
cover storm "-crop 320x180+160+168" --ticks 330
cover swarm "-crop 320x180+80+45" --set wave=2 --ticks 320 --press fire@2-320 --point 400,60@2-320
