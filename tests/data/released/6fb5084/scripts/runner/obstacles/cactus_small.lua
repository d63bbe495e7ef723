local cactus = require "lib.cactus"

obstacle "cactus_small" {
  y = 105,
  sprite = "cactus_small_1",
  sprites = cactus.sprites("cactus_small"),
  pose = "one",
  hitboxes = {
    one = { box(1, 8, 5, 27), box(5, 1, 6, 34), box(11, 5, 7, 14), bounds = box(1, 1, 15, 33) },
    two = { box(1, 8, 5, 27), box(5, 1, 22, 34), box(28, 5, 7, 14), bounds = box(1, 1, 32, 33) },
    three = { box(1, 8, 5, 27), box(5, 1, 39, 34), box(45, 5, 7, 14), bounds = box(1, 1, 49, 33) },
  },
  accept = { "clipped-hitbox" }, -- The classic outer box trims the edges of these boxes.
  state = { size = 1 },
  spawn = { group_speed = 4, gap = 120 },
  edges = "none",
  on_spawn = cactus.grow,
  on_tick = require "lib.leave",
}
