-- Cavern: three levels of running and jumping. Each file in `levels` is one, and `things` has what they are filled with.
game {
  title = "Cavern",
  size = { 320, 180 },
  first = "cave",
  camera = { follow = "hero", ease = 0.12, deadzone = { 16, 32 } },
  layers = { "hazard" },
  roles = { hazard = "hazard" },
  actions = {
    left = { "left", "a", "pad_left" },
    right = { "right", "d", "pad_right" },
    jump = { "space", "up", "w", "pad_a" },
    down = { "down", "s", "pad_down" },
  },
  -- `home` is where the hero comes back after a mishap.
  state = { coins = 0, mishaps = 0, home_x = 0, home_y = 0, entered = 0 },
  check = { ticks = 600 },

  on_draw = function(world, draw)
    draw:sprite("coin", 2, 1)
    draw:text(world.coins, 19, 5, { color = "#fff2a8" })
    draw:text(world.score, 314, 5, { align = "right" })
  end,
}
