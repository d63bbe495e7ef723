-- A stage of falling rocks, after the boss: moonbox play shooter --mod meteors.lua
local shooter = require "shooter:offers"

enemy "rock" {
  hp = 120,
  sprite = {
    origin = "center",
    palette = { ["#"] = "#b08860", o = "#705038" },
    pixels = [[
      .##.
      ##o#
      #o##
      .##.
    ]],
  },
  hitboxes = { circle(0, 0, 2) },
  state = { points = 15 },
}

shooter.add_stage("meteors", {
  loop(14, { emit("rock", { x = range(3, 29), y = -3, vy = shooter.harder(0.3) }), wait(45) }),
  wait(180),
})
