-- Cavern: three levels of running and jumping. Each file in `levels` is one, `things` has what they are filled with,
-- and `screens.lua` has the title and the ending.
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
  },
  -- `home` is where the hero comes back after a mishap. Only a run whose mishaps are all counted can set a record.
  state = { coins = 0, mishaps = 0, all_counted = true, home_x = 0, home_y = 0, banner = 0 },
  -- "Continue" leads to `level`, with the coins and the score that the hero brought there, and every mishap so far.
  saved = { level = "cave", coins = 0, score = 0, mishaps = false, fewest_mishaps = false },
  check = { ticks = 600 },
}
