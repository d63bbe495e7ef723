-- The sum depends on the last bit of each power, which glibc and Moonbox's own `^` round differently for some.
game {
  state = { sum = 0 },
  on_tick = function(world)
    local bits = math.floor((1 + world.tick / 7) ^ 1.7 * (1 << 52))
    world.sum = world.sum + bits % 1000
  end,
}
