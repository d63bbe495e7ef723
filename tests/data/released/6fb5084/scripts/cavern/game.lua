-- Cavern: three levels of running and jumping. Each file in `levels` is one, `things` has what they are filled with,
-- and `screens.lua` has the title, the pause and the ending.
game {
  title = "Cavern",
  size = { 320, 180 },
  first = "title",
  camera = { follow = "hero", ease = 0.12, deadzone = { 16, 32 } },
  layers = { "hazard" },
  roles = { hazard = "hazard" },
  actions = {
    left = { "left", "a", "pad_left" },
    right = { "right", "d", "pad_right" },
    jump = { "space", "up", "w", "pad_a" },
    down = { "down", "s", "pad_down" },
    pause = { "p", "pad_y" },
  },
  -- `home` is where the hero comes back after a mishap.
  state = { coins = 0, mishaps = 0, home_x = 0, home_y = 0, banner = 0 },
  -- `level` is where "Continue" leads.
  saved = { level = "cave", fewest_mishaps = false },
  check = { ticks = 600, ignore = { "pause" } },
}
