-- A bullet hell. The bullets run no Lua once they are fired, so tens of thousands cost next to nothing.
local offers = require "offers"

sound "drone" {
  wave = "sine",
  notes = "D3 A3 F4 A3 D4 A3 E4 A3 Bb2 F3 D4 F3 Bb3 F3 C4 F3 C3 G3 E4 G3 C4 G3 D4 G3 A2 E3 C#4 E3 A3 E3 E4 E3",
  ticks = 14,
  volume = 0.35,
}

game {
  title = "Storm",
  size = { 640, 360 },
  background = "#140f2e",
  actions = {
    left = { "left", "a", "pad_left" },
    right = { "right", "d", "pad_right" },
    up = { "up", "w", "pad_up" },
    down = { "down", "s", "pad_down" },
    slow = { "left_shift", "space", "pad_a" },
  },
  check = { ticks = 1500, ignore = { "score" } },

  on_start = function(world)
    world:spawn("eye")
    world:spawn("moth")
    world:music("drone")
  end,

  on_tick = function(world)
    world.score = offers.score(world)
  end,

  on_draw = function(world, draw)
    local moth = world:first("moth")
    draw:rect(0, 0, world.width, 20, { color = "#0a0818", alpha = 0.7 })
    draw:text("SCORE " .. world.score, 6, 3, { scale = 2 })
    draw:text(("♥"):rep(moth and moth.lives or 0), 320, 3, { scale = 2, align = "center", color = "#7dffb0" })
    local best = "BEST " .. math.floor(draw.high_score)
    draw:text(best, world.width - 6, 3, { scale = 2, align = "right", color = "#ffd166" })
  end,
}
