-- Whatever slides against the layer `solid` rides it, with no help from this file.
local swing = require "lib.swing"

entity "lift" (swing({
  layer = "solid",
  one_way = true,
  sprite = { image = "lift.png" },
  hitboxes = { box(0, 0, 32, 4) },
}, 300))
