#!/bin/sh
# Draws each of our maps with Tiled's own rasteriser, into the folder that is given. The tests compare with `expected`.
set -eu
out=$(realpath "${1:-$(dirname "$0")/expected}")
cd "$(dirname "$0")"
export QT_QPA_PLATFORM=offscreen
for map in *.tmx; do
  tmxrasterizer --no-smoothing "$map" "$out/${map%.tmx}.png"
done
tmxrasterizer --no-smoothing --advance-animations 200 animated.tmx "$out/animated-later.png"
