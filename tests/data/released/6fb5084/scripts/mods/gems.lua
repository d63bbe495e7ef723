-- Bonus points for a well-timed jump: moonbox play runner --mod gems.lua
local runner = require "runner:offers"

local POINTS = 25

sound "gem" { wave = "triangle", notes = "E6 B6", ticks = 4, volume = 0.3 }

pickup "gem" {
  sprite = {
    scale = 2,
    origin = "center",
    palette = { ["#"] = "#0c6e5a", o = "#2fd6a8", w = "#ffffff" },
    pixels = [[
      .######.
      #owoooo#
      #woooo##
      .#ooo##.
      ..#o##..
      ...##...
    ]],
  },
  hitboxes = { circle(0, 0, 7) },
  spawn = { by = "gems", x = 620, y = range(30, 70) },
  on_tick = function(self, world)
    self.vx = -math.floor(world.speed)
  end,
}

-- Without a layer, it takes only the types that name it.
spawner "gems" { start = 60, every = 200 }

collide("player", "gem", {
  on_hit = function(_, gem, world)
    gem:remove()
    runner.add_points(world, POINTS)
    world:play("gem")
  end,
})
