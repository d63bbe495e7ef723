-- Comes only after other obstacles have passed, and then hardly ever.
patch "game" { state = { passed = 0 } }
patch "cactus_small" {
  on_remove = function(_, world)
    world.passed = world.passed + 1
  end,
}
obstacle "wall" {
  hitboxes = { box(0, 0, 20, 140) },
  spawn = {
    weight = 1e-6,
    when = function(world)
      return world.passed >= 10
    end,
  },
}
