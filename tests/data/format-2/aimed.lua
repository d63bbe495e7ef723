-- The game of `aimed.replay`, which has a scene, saved data, the pointer and an axis.
game {
  pointer = true,
  axes = { move = { stick = "left" } },
  saved = { level = 1 },
  state = { x = 0, tilt = 0 },
}

scene "range" {
  on_tick = function(world)
    world.x = world.x + world:pointer()
    world.tilt = world.tilt + world:axis("move")
  end,
}
