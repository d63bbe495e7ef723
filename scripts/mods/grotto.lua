-- One more level, after the well: moonbox play cavern --mod grotto.lua
local cavern = require "cavern:offers"

-- It has the first level's legend, with one more character.
tilemap "grotto" {
  extends = "cave",
  rows = [[
    %%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%
    %%%%%%%v..v..%%%%%%%%%%%%%%%%%.v...v.%%%
    %%%v............v..%%%%%..v............%
    %..................v...................%
    %.......................ooo............%
    %....................................D.%
    %.............o........#####..===..#####
    %............===.......%%%%%.......%%%%%
    %......oo..............%%%%%.......%%%%%
    %.P."......b......!..S.%%%%%.......%%%%%
    %#####^^###############%%%%%^^^^^^^%%%%%
    %%%%%%##%%%%%%%%%%%%%%%%%%%%#######%%%%%
  ]],
  legend = { S = "spring" },
}

cavern.add_level("grotto", { title = "Green Grotto", background = "#35604f", pillars = { "#386453", "#2d5246" } })
