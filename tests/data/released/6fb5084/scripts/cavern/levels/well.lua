-- A level from LDtk. The legend says what the values of its int grid mean, and each entity's name is a type.
local level = require "lib.level"

tilemap "well" {
  file = "well.ldtk",
  level = "Well",
  solid = { "Ground" },
  legend = {
    plank = { solid = "top" },
    spikes = { layer = "hazard", hitboxes = { box(2, 10, 12, 6) } },
    slope_up = { solid = polygon { 0, 16, 16, 0, 16, 16 } },
    slope_down = { solid = polygon { 0, 0, 16, 16, 0, 16 } },
  },
}

level("well", { title = "Crystal Well", next = "ending", pillars = { "#3a427d", "#2f3568" } })
