-- At 100 it must be jumped, at 75 it can be ducked, and at 50 it only catches a jump.
obstacle "pterodactyl" {
  y = 75,
  sprite = {
    image = "pterodactyl.png",
    frame = { 46, 40 },
    animations = { default = { frames = { 1, 2 }, ticks = 10 } },
  },
  hitboxes = {
    box(16, 16, 16, 5),
    box(19, 22, 24, 6),
    box(3, 15, 4, 3),
    box(7, 11, 4, 7),
    box(11, 9, 6, 9),
    bounds = box(1, 1, 44, 38),
  },
  state = { drift = 0 },
  spawn = { min_speed = 8.5, gap = 150, drift = 0.8, y = { 100, 75, 50 } },
  edges = "none",
  on_tick = require "lib.leave",
}
