-- A quiet stretch of track, with palms: moonbox play runner --mod oasis.lua
local runner = require "runner:offers"

local QUIET_TICKS = 360

entity "palm" {
  layer = "scenery",
  z = -0.5,
  alpha = 0.6, -- Pale, so that nobody takes it for an obstacle.
  sprite = {
    scale = 5,
    palette = { g = "#3f9a52", t = "#a9793f" },
    pixels = [[
      ..gg...gg..
      .gggg.gggg.
      gg.ggggg.gg
      g.gg.t.gg.g
      ..g..t..g..
      .....t.....
      .....t.....
      ....t......
      ....t......
      ....t......
      ....t......
      ....t......
      ...ttt.....
    ]],
  },
  on_tick = function(self, world)
    self.vx = -math.floor(world.speed)
  end,
}

-- The timeline is an entity's, because the game has only one, and another mod may want that.
entity "oasis_guide" {
  edges = "none",
  timeline = loop {
    wait(1200),
    function(_, world)
      runner.quiet(world, QUIET_TICKS)
    end,
    wait(100),
    loop(5, { emit("palm", { x = 620, y = runner.GROUND - 70 }), wait(range(20, 45)) }),
  },
}

patch "game" {
  on_start = function(world)
    world:spawn("oasis_guide")
  end,
}
