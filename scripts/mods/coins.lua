-- Coins to collect on the way: moonbox play runner --mod coins.lua
local runner = require "runner:offers"

sound "coin" { wave = "square", notes = "B5 E6", ticks = 4, volume = 0.2 }
particles "glitter" { count = 14, speed = range(0.5, 2), lifetime = range(12, 24), color = "#e8a317" }

entity "coin" {
  layer = runner.PRIZE,
  color = "#e8a317",
  hitboxes = { circle(0, 0, 6) },
  spawn = { by = "coins", x = 620, y = range(30, 120) },
  on_hit = function(self, _, world)
    runner.add_points(world, 10)
    runner.burst(world, "glitter", self.x, self.y)
    world:play("coin")
  end,
}

spawner "coins" { start = 60, every = 90 }
