local cactus = require "lib.cactus"

obstacle "cactus_large" {
  y = 90,
  sprite = "cactus_large_1",
  sprites = cactus.sprites("cactus_large"),
  pose = "one",
  hitboxes = {
    one = { box(1, 13, 7, 38), box(9, 1, 7, 49), box(14, 11, 10, 38), bounds = box(1, 1, 23, 48) },
    two = { box(1, 13, 7, 38), box(9, 1, 33, 49), box(41, 11, 10, 38), bounds = box(1, 1, 48, 48) },
    three = { box(1, 13, 7, 38), box(9, 1, 58, 49), box(66, 11, 10, 38), bounds = box(1, 1, 73, 48) },
  },
  accept = { "clipped-hitbox" }, -- The classic outer box trims the edges of these boxes.
  state = { size = 1 },
  spawn = { group_speed = 7, gap = 120 },
  edges = "none",
  on_spawn = cactus.grow,
  on_tick = require "lib.leave",
}
