-- A bullet hell. The bullets run no Lua once they are fired, so tens of thousands cost next to nothing.
sound "drone" {
  wave = "sine",
  notes = "D3 A3 F4 A3 D4 A3 E4 A3 Bb2 F3 D4 F3 Bb3 F3 C4 F3 C3 G3 E4 G3 C4 G3 D4 G3 A2 E3 C#4 E3 A3 E3 E4 E3",
  ticks = 14,
  volume = 0.35,
}

game {
  title = "Storm",
  size = { 640, 360 },
  background = "#0a0818",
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
    world.score = world.tick // 6
  end,

  on_draw = function(world, draw)
    draw:rect(0, 0, world.width, 15, { color = "#0a0818", alpha = 0.85 })
    draw:text(("SCORE %d   BEST %d"):format(world.score, math.floor(draw.high_score)), 6, 4)
    local load = ("%d BULLETS   %.2f MS A TICK"):format(world:count("bullet"), draw.tick_ms)
    draw:text(load, world.width - 6, 4, { align = "right", color = "#ffd166" })
    local moth = world:first("moth")
    for life = 1, moth and moth.lives or 0 do
      draw:circle(290 + 10 * life, 7.5, 3, { color = "#7dffb0" })
    end
  end,
}
