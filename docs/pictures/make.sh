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
moonbox new game "$scratch/stuck" --from cavern >/dev/null
sed -i 's/dx = 128/dx = 10/' "$scratch/stuck/levels/cave.lua"
moonbox check "$scratch/stuck" --scene cave --out "$scratch" >/dev/null
cp "$scratch/goal-1.png" unreached.png
rm -r "$scratch"
