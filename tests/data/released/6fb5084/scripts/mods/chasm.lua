-- A pit, which comes down the track like an obstacle: moonbox play runner --mod chasm.lua
local runner = require "runner:offers"

entity "chasm" {
  layer = runner.PIT,
  y = runner.PIT_TOP - 3,
  sprite = {
    scale = 3,
    palette = { ["#"] = "#24160c", o = "#5a4028" },
    pixels = [[
      oo######################oo
      oo######################oo
      .oo####################oo.
      .oo####################oo.
      ..oo##################oo..
      ..oo##################oo..
    ]],
  },
  hitboxes = { box(0, 0, 78, 18) },
  spawn = { by = "track", gap = 140 },
}
