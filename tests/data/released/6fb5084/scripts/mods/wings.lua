-- A second jump in the air: moonbox play runner --mod wings.lua
local runner = require "runner:offers"

sprite "wing" {
  scale = 2,
  palette = { ["#"] = "#5a4028", o = "#ffffff" },
  pixels = {
    "........\n........\n........\n.######.\n#oooooo#\n.##oooo#\n...####.",
    "###.....\n#oo##...\n#oooo#..\n.#oooo#.\n..#oooo#\n...##oo#\n.....##.",
  },
}

patch "game" {
  on_start = function(world)
    runner.add_air_jumps(world, 1)
  end,
}

patch "dino" {
  on_draw = function(self, world, draw)
    local is_beating = self.pose == "jumping" and world.tick % 12 < 6
    local back = self.pose == "ducking" and 12 or 10
    draw:sprite("wing", self.x + 6, self.y + back, { frame = is_beating and 2 or 1 })
  end,
}
