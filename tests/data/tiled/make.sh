#!/bin/sh
# Draws each of our maps with Tiled's own rasteriser, into the folder that is given. The tests compare with `expected`.
set -eu
out=$(realpath "${1:-$(dirname "$0")/expected}")
cd "$(dirname "$0")"
export QT_QPA_PLATFORM=offscreen
for map in *.tmx; do
  tmxrasterizer --no-smoothing "$map" "$out/${map%.tmx}.png"
done
# The same maps as JSON. Their paths lead from here, so they are made only along with `expected`.
if [ $# = 0 ]; then
  for json in *.tmj; do
    tiled --export-map json "${json%.tmj}.tmx" "$json"
  done
fi
tmxrasterizer --no-smoothing --advance-animations 200 animated.tmx "$out/animated-later.png"
