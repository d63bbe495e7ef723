-- A platform, in a formation with the cacti that it leads over: moonbox play runner --mod ledge.lua
local runner = require "runner:offers"

local PLANKS = 20

entity "ledge" {
  layer = runner.PLATFORM,
  y = 88,
  sprite = {
    scale = 2,
    palette = { ["#"] = "#5a3a1c", o = "#b9803c" },
    pixels = table.concat({
      ("#######"):rep(PLANKS),
      ("#oooooo"):rep(PLANKS),
      ("#oooooo"):rep(PLANKS),
      ("#######"):rep(PLANKS),
    }, "\n"),
  },
}

formation "thicket" {
  layer = "obstacle",
  spawn = { gap = 150 },
  members = {
    { "ledge", x = 0 },
    { "cactus_small", x = 60, size = 3 },
    { "cactus_small", x = 130, size = 3 },
    { "cactus_small", x = 200, size = 3 },
  },
}
