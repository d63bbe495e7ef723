-- One more room, behind the door of the blue house: moonbox play ember --mod cellar.lua
local ember = require "ember:offers"

local on = ember.on

local cellar = ember.room("cellar", {
  title = "The Cellar",
  song = "cave",
  entrance = "village",
  ambient = "#403858",
  rows = [[
    %%%%%%%%%%%%%%%%%%%%
    %%%%%%%%%%%%%%%%%%%%
    %%%%x__________x%%%%
    %%%___m______m___%%%
    %%%______________%%%
    %%%___I______I___%%%
    %%%______________%%%
    %%%______________%%%
    %%%%____________%%%%
    %%%%%%%%%1_%%%%%%%%%
    %%%%%%%%%__%%%%%%%%%
    %%%%%%%%%vv%%%%%%%%%
  ]],
  legend = {
    ["1"] = on("_", { "arrival", from = "village", x = 8 }),
    v = on("_", { "door", to = "village", transition = "fade" }),
  },
})

ember.add_door("village", { to = cellar, x = 280, y = 74, back = { 280, 96 } })
